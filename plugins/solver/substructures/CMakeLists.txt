# No plugin, but what bddc, feti-dp and deflated-cg share.
find_package(Eigen3 3.3 QUIET NO_MODULE)
if(Eigen3_FOUND)
  weald_add_plugin_library(weald_substructures front.cpp frontal_cholesky.cpp gathered_cholesky.cpp
    interface.cpp mean_basis.cpp node_link.cpp sizing.cpp pieces.cpp subdomains.cpp
    substructures.cpp)
  target_link_libraries(weald_substructures PRIVATE Eigen3::Eigen)
endif()
