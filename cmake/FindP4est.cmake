# p4est ships no CMake or pkg-config file before version 2.8. Set P4est_ROOT for one of your own.
find_path(P4est_INCLUDE_DIR p4est.h)
find_library(P4est_LIBRARY p4est)
find_library(P4est_SC_LIBRARY sc)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(P4est
  REQUIRED_VARS P4est_LIBRARY P4est_SC_LIBRARY P4est_INCLUDE_DIR)

if(P4est_FOUND AND NOT TARGET P4est::P4est)
  add_library(P4est::P4est INTERFACE IMPORTED)
  target_include_directories(P4est::P4est INTERFACE ${P4est_INCLUDE_DIR})
  target_link_libraries(P4est::P4est INTERFACE ${P4est_LIBRARY} ${P4est_SC_LIBRARY} MPI::MPI_CXX)
endif()
