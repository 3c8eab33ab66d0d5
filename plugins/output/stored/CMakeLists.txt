# No plugin, but the format of field files: what the output, the reader and weald-fields share.
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
if(HDF5_FOUND)
  weald_add_plugin_library(weald_stored format.cpp h5.cpp layout.cpp field_file.cpp locator.cpp)
  target_link_libraries(weald_stored PUBLIC HDF5::HDF5 MPI::MPI_CXX PRIVATE PkgConfig::xxhash)
endif()
