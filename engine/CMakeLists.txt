set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)

add_subdirectory(src/case)

file(GLOB sources CONFIGURE_DEPENDS
  src/parallel/*.cpp src/mesh/*.cpp src/space/*.cpp src/state/*.cpp src/observe/*.cpp
  src/adapt/*.cpp src/plugin/*.cpp src/resilience/*.cpp src/run/*.cpp)
add_library(weald_engine STATIC ${sources})
if(NOT WEALD_LINT)
  set_target_properties(weald_engine PROPERTIES UNITY_BUILD_MODE GROUP)
  # Kernels stay apart: they are slow to compile, and seldom change.
  list(FILTER sources EXCLUDE REGEX "_kernels\\.cpp$")
  foreach(source ${sources})
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endif()
target_include_directories(weald_engine PUBLIC src)
target_compile_features(weald_engine PUBLIC cxx_std_20)
# Packs wider than the build's registers never cross a library's boundary by value.
target_compile_options(weald_engine PUBLIC -Wno-psabi)
target_link_libraries(weald_engine
  PUBLIC weald::sdk weald_case MPI::MPI_CXX nlohmann_json::nlohmann_json P4est::P4est
  PRIVATE PkgConfig::xxhash TBB::tbb ${CMAKE_DL_LIBS})
set_property(SOURCE src/run/provenance.cpp APPEND PROPERTY COMPILE_DEFINITIONS
  WEALD_VERSION="${PROJECT_VERSION}" WEALD_ARCHITECTURE="${WEALD_ARCHITECTURE}")

add_executable(weald-engine tools/engine.cpp tools/cpu_check.cpp)
target_link_libraries(weald-engine PRIVATE weald_engine Boost::program_options)

add_executable(weald-manifest tools/manifest.cpp)
target_include_directories(weald-manifest PRIVATE include)
target_link_libraries(weald-manifest PRIVATE nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
