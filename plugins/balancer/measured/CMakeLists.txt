weald_add_plugin(balancer-measured measured.cpp)
