weald_add_plugin(solver-direct direct.cpp)
