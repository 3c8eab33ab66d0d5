# No plugin, but the format of field files: what the output, the reader and weald-fields share.
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
if(HDF5_FOUND)
  add_library(weald_stored STATIC format.cpp h5.cpp layout.cpp field_file.cpp locator.cpp)
  target_include_directories(weald_stored INTERFACE ..)
  target_link_libraries(weald_stored PUBLIC weald::sdk HDF5::HDF5 MPI::MPI_CXX
    PRIVATE PkgConfig::xxhash)
  set_target_properties(weald_stored PROPERTIES
    CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endif()
