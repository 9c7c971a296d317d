peg_rows: The rows of pegs on the plinko board. It has one bucket more than that.
risk_level: The name of the plinko table for this board, such as low, medium or high.
bucket: The bucket's place from the left, from 0. It is also the number of bounces to the right.
_display:
  sorted_by: {risk_level: bet_order}
