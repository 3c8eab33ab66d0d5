"""Where the time and the energy of a run have gone, and where those of another would go."""
