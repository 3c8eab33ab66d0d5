weald_add_plugin(solver-single-reduction-cg single_reduction_cg.cpp)
