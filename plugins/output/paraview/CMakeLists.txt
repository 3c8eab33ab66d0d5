# No plugin, but the files that ParaView opens: what vtk, hdf5 and weald-fields share.
weald_add_plugin_library(weald_paraview collection.cpp grid_file.cpp lagrange_cell.cpp)
