if(HDF5_FOUND)
  weald_add_plugin(output-hdf5 hdf5.cpp blocks.cpp encoding.cpp funnel.cpp parallel_file.cpp
    xdmf.cpp LIBRARIES weald_paraview weald_stored)
else()
  weald_omit_plugin(output-hdf5 output hdf5 libhdf5-openmpi-dev)
endif()
