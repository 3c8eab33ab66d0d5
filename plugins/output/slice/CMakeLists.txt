weald_add_plugin(output-slice slice.cpp album.cpp LIBRARIES weald_slicing)
