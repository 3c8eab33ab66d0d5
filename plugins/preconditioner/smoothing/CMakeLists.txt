# No plugin, but what chebyshev, multigrid, schwarz and low-energy share.
add_library(weald_smoothing STATIC chebyshev_sweeps.cpp element_solves.cpp
  fast_diagonalisation.cpp largest_eigenvalue.cpp)
target_link_libraries(weald_smoothing PUBLIC weald::sdk)
target_include_directories(weald_smoothing PUBLIC ..)
set_target_properties(weald_smoothing PROPERTIES
  CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON
  CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
