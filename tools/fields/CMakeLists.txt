if(NOT HDF5_FOUND)
  return()
endif()
add_executable(weald-fields main.cpp codecs.cpp exporting.cpp picture.cpp selection.cpp values.cpp)
target_link_libraries(weald-fields
  PRIVATE weald_engine weald_paraview weald_slicing weald_stored Boost::program_options)
