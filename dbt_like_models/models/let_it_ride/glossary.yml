ride_gain_units: The expected net units of the one bet that may be pulled back, if it rides.
