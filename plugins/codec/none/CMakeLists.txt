weald_add_plugin(codec-none none.cpp)
