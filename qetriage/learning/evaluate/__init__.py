"""`evaluate`: how well predictions find the tails of a label."""
