cmake_minimum_required(VERSION 3.22)
file(STRINGS service/weald/__init__.py version REGEX "^__version__")
string(REGEX MATCH "[0-9]+\\.[0-9]+\\.[0-9]+" version "${version}")
project(weald VERSION ${version} LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(WEALD_ARCHITECTURE native
  CACHE STRING "The instruction set to build for, as -march names it, or portable")
set(WEALD_PYTHON python3 CACHE STRING "The Python that runs the weald command")
option(WEALD_TESTS "Build the tests and the benchmarks" ON)
option(WEALD_DASHBOARD "Build the dashboard too. `make build` does that by itself." OFF)
# Headers take most of the compiler's time, so this halves that of a clean build.
option(CMAKE_UNITY_BUILD "Compile the sources of one folder as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

if(WEALD_ARCHITECTURE STREQUAL portable)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(WEALD_ARCHITECTURE x86-64-v3)
  else()
    set(WEALD_ARCHITECTURE "")  # The compiler's own baseline.
  endif()
endif()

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

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(WealdDependencies)

# The build folder is laid out as an installation.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(WEALD_PLUGIN_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weald/plugins)
set(WEALD_INCLUDE_DIRECTORY ${PROJECT_SOURCE_DIR}/engine/include)
set(WEALD_MANIFEST_TOOL weald-manifest)
include(WealdPlugin)
if(SKBUILD)
  include(WealdWheel)
endif()
if(WEALD_DASHBOARD)
  include(WealdDashboard)
endif()

add_subdirectory(engine)
add_subdirectory(plugins)
add_subdirectory(tools/conformance)
add_subdirectory(tools/fields)
include(WealdInstall)
if(WEALD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
