"""`weald sweep`: one case, run with every combination of some values."""
