# No plugin, but pictures of a plane: what slice and weald-fields share.
weald_add_plugin_library(weald_slicing frame_file.cpp outline.cpp raster.cpp)
