weald_add_plugin(preconditioner-multigrid multigrid.cpp smoother.cpp LIBRARIES weald_smoothing)
