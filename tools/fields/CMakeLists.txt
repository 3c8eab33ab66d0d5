if(NOT HDF5_FOUND)
  return()
endif()
set(outputs ${PROJECT_SOURCE_DIR}/plugins/output)
add_executable(weald-fields main.cpp codecs.cpp exporting.cpp picture.cpp selection.cpp values.cpp
  ${outputs}/slice/frame_file.cpp ${outputs}/slice/outline.cpp ${outputs}/slice/raster.cpp
  ${outputs}/vtk/grid_file.cpp ${outputs}/vtk/lagrange_cell.cpp)
target_link_libraries(weald-fields PRIVATE weald_engine weald_stored Boost::program_options)
