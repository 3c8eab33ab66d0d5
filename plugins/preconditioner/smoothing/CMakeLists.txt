# No plugin, but what chebyshev, multigrid, schwarz and low-energy share.
weald_add_plugin_library(weald_smoothing chebyshev_sweeps.cpp element_solves.cpp
  fast_diagonalisation.cpp largest_eigenvalue.cpp)
target_include_directories(weald_smoothing PRIVATE ..)
