"""The distribution of the total of many independent rounds: one engine for sessions, holds and audits.

`terms` describes a total, and `choice` picks the way to its law: `listing`, `fourier` or `jackpots`.
`Total` reads best estimates from that law. The audit reads bounds from it, in `auditing.tails`.
"""

from oddsdb.risk.totals.total import Total

__all__ = ["Total"]
