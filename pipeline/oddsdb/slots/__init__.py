"""Slot machines from users' files. docs/slots.md has the rules, and docs/slot-method.md the method."""
