"""`weald submit`: the command line as a client of a service."""
