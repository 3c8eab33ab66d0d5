cmake_minimum_required(VERSION 3.22)
project(weald VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(WEALD_ARCHITECTURE native CACHE STRING "The instruction set to build for, as -march names it")
set(WEALD_PYTHON python3 CACHE STRING "The Python that runs the weald command")
option(WEALD_TESTS "Build the tests and the benchmarks" ON)
# Headers take most of the compiler's time, so this halves that of a clean build.
option(CMAKE_UNITY_BUILD "Compile the sources of one folder as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CCACHE})
endif()
add_compile_options(-Wall -Wextra)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # GCC 12 sees overlapping copies in every sum of strings (its bug 105329), and unset members in
  # temporaries that an exception destroys.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()
# GCC takes the sources in a unity build for headers.
add_compile_options($<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>)

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "")
find_package(MPI REQUIRED COMPONENTS C CXX)
set(HDF5_PREFER_PARALLEL ON CACHE BOOL "")
find_package(HDF5 1.10.7 QUIET COMPONENTS C)

# The build folder is laid out as an installation.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(WEALD_PLUGIN_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weald/plugins)
set(WEALD_INCLUDE_DIRECTORY ${PROJECT_SOURCE_DIR}/engine/include)
set(WEALD_MANIFEST_TOOL weald-manifest)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(WealdPlugin)

configure_file(cmake/weald-config.cmake.in lib/cmake/weald/weald-config.cmake @ONLY)
configure_file(cmake/weald.in bin/weald @ONLY FILE_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/weald)
foreach(folder configs templates)
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${PROJECT_BINARY_DIR}/share/weald/${folder}
    SYMBOLIC)
endforeach()

add_subdirectory(engine)
add_subdirectory(plugins)
add_subdirectory(tools/fields)
include(WealdInstall)
if(WEALD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
