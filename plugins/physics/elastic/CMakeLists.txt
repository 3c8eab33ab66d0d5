weald_add_plugin(physics-elastic elastic.cpp material.cpp tensors.cpp)
