find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)

file(GLOB sources CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${sources})
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# Compiling the tests takes far longer than running them.
set_target_properties(unit-tests PROPERTIES UNITY_BUILD ON)
target_compile_options(unit-tests PRIVATE -O0)
target_link_libraries(unit-tests PRIVATE weald_engine Boost::unit_test_framework)

set(wavelet bases.cpp compressor.cpp transform.cpp)
list(TRANSFORM wavelet PREPEND ../plugins/codec/wavelet/)
target_sources(unit-tests PRIVATE ${wavelet})

pkg_check_modules(isal QUIET IMPORTED_TARGET libisal)
if(isal_FOUND)
  target_sources(unit-tests PRIVATE ../plugins/checkpoint/memory/code.cpp)
  target_link_libraries(unit-tests PRIVATE PkgConfig::isal)
else()
  set_source_files_properties(unit/erasure_code.cpp PROPERTIES HEADER_FILE_ONLY ON)
endif()

add_test(NAME unit COMMAND unit-tests)
add_test(NAME unit-on-three-ranks
  COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 3 $<TARGET_FILE:unit-tests>
    --run_test=@parallel)
set(any_machine
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe)
set_tests_properties(unit unit-on-three-ranks PROPERTIES ENVIRONMENT "${any_machine}" TIMEOUT 600)

# Plugins that only tests and benchmarks use. They stay out of the built-in folder.
set(WEALD_PLUGIN_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)
weald_add_plugin(physics-laplacian benchmarks/laplacian.cpp)
weald_add_plugin(physics-flops benchmarks/flops.cpp)
weald_add_plugin(output-careless plugins/careless.cpp)
weald_add_plugin(output-mishap plugins/mishap.cpp)
weald_add_plugin(output-faulty-kernel plugins/faulty_kernel.cpp)
weald_add_plugin(output-specials plugins/specials.cpp)
weald_add_plugin(preconditioner-quirk plugins/quirk.cpp)

add_library(allocations MODULE plugins/allocations.cpp)
set_target_properties(allocations PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  CXX_VISIBILITY_PRESET default)
target_compile_features(allocations PRIVATE cxx_std_20)
target_link_libraries(allocations PRIVATE ${CMAKE_DL_LIBS})

add_library(mpi_calls MODULE plugins/mpi_calls.cpp)
set_target_properties(mpi_calls PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
  CXX_VISIBILITY_PRESET default)
target_compile_features(mpi_calls PRIVATE cxx_std_20)
target_link_libraries(mpi_calls PRIVATE MPI::MPI_CXX)

add_subdirectory(fuzz)

add_executable(partitions EXCLUDE_FROM_ALL benchmarks/partitions.cpp)
set_target_properties(partitions PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(partitions PRIVATE weald_engine)

# Only so that clang-tidy sees the templates. tests/sdk builds them as a user would.
file(GLOB templates RELATIVE ${PROJECT_SOURCE_DIR}/templates ../templates/*/plugin.cpp)
foreach(source ${templates})
  cmake_path(GET source PARENT_PATH kind)
  weald_add_plugin(template-${kind} EXCLUDE_FROM_ALL ../templates/${source})
endforeach()
