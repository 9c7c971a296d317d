from support.lean import lean

__all__ = ["lean"]
