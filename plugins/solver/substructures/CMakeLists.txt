# No plugin, but what bddc, feti-dp and deflated-cg share.
find_package(Eigen3 3.3 QUIET NO_MODULE)
if(Eigen3_FOUND)
  add_library(weald_substructures STATIC front.cpp frontal_cholesky.cpp gathered_cholesky.cpp
    interface.cpp node_link.cpp sizing.cpp pieces.cpp subdomains.cpp substructures.cpp)
  target_link_libraries(weald_substructures PUBLIC weald::sdk PRIVATE Eigen3::Eigen)
  set_target_properties(weald_substructures PROPERTIES
    CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endif()
