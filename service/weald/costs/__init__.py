"""Where the time and the energy of a run have gone."""
