wheel: "The roulette wheel: european (one zero), american (two) or french (one, with la partage)."
pockets: How many pockets the wheel has.
numbers_covered: How many pockets pay the bet in full or in part, leaving la partage aside.
chips: How many equal chips make up the stake.
_display:
  sorted_by: {wheel: bet_order}
