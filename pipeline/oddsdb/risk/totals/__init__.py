"""The distribution of the total of many independent rounds: one engine for sessions, holds and audits.

`summands` describes a total, and `methods` picks the way to its law: a list, `fourier` or `jackpots`.
`Total` reads best estimates from that law. The audit reads bounds from it, in `auditing.payouts.tails`.
"""

from oddsdb.risk.totals.total import Total, session_result

__all__ = ["Total", "session_result"]
