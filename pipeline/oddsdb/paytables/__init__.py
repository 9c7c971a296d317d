"""Prize tables, keno grids, plinko boards, video poker pays and lookup tables, as bets."""
