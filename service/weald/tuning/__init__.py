"""`weald tune`: short runs of one case with different solvers."""
