weald_add_plugin(output-vtk vtk.cpp LIBRARIES weald_paraview)
