weald_add_plugin(physics-euler euler.cpp)
