weald_add_plugin(balancer-diffusive diffusive.cpp)
