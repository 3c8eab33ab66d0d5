"""`weald test-plugin`: runs a plugin in the ways that a long run will, and compares the results."""
