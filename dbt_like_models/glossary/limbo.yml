target: The multiplier that the player aims for, stake included.
