cmake_minimum_required(VERSION 3.16)
project(dealii_poisson C CXX)
set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)

find_package(deal.II 9.4 QUIET)
if(NOT deal.II_FOUND)
  # speed.py says how to install it.
  file(REMOVE ${PROJECT_BINARY_DIR}/dealii_poisson)
  return()
endif()
deal_ii_initialize_cached_variables()

# -march=native does not widen deal.II's VectorizedArray: that width is fixed
# when the library is configured. The program prints it as "simd_bits".
set(PEER_FLAGS -O3 -march=native -g0 CACHE STRING "Extra compiler flags")

add_executable(dealii_poisson poisson.cpp)
deal_ii_setup_target(dealii_poisson RELEASE)
target_compile_options(dealii_poisson PRIVATE ${PEER_FLAGS})
