# Finds all that the engine cannot do without, and names what is missing in one message.
# A library that only a plugin needs is looked for by that plugin.

set(missing_names "")
set(missing_packages "")

# weald_require(<variable that says it was found> <name> <Debian package>...)
macro(weald_require found name)
  if(NOT ${found})
    list(APPEND missing_names "${name}")
    list(APPEND missing_packages ${ARGN})
  endif()
endmacro()

set(MPI_CXX_SKIP_MPICXX ON CACHE BOOL "")
find_package(MPI COMPONENTS C CXX)
weald_require(MPI_FOUND MPI libopenmpi-dev openmpi-bin)
find_package(P4est QUIET)
weald_require(P4est_FOUND p4est libp4est-dev)
find_package(Boost 1.74 QUIET COMPONENTS program_options)
weald_require(Boost_FOUND "Boost.Program_options 1.74" libboost-program-options-dev)
find_package(TBB 2021 QUIET)
weald_require(TBB_FOUND "oneTBB 2021" libtbb-dev)
find_package(yaml-cpp 0.7 QUIET)
weald_require(yaml-cpp_FOUND "yaml-cpp 0.7" libyaml-cpp-dev)
find_package(nlohmann_json 3.11 QUIET)
weald_require(nlohmann_json_FOUND "nlohmann-json 3.11" nlohmann-json3-dev)
find_package(Iconv QUIET)
weald_require(Iconv_FOUND iconv libc6-dev)
find_package(PkgConfig QUIET)
weald_require(PKG_CONFIG_FOUND pkg-config pkg-config)
if(PKG_CONFIG_FOUND)
  pkg_check_modules(muparser QUIET IMPORTED_TARGET muparser>=2.3)
  pkg_check_modules(xxhash QUIET IMPORTED_TARGET libxxhash>=0.8)
endif()
weald_require(muparser_FOUND "muParser 2.3" libmuparser-dev)
weald_require(xxhash_FOUND "xxHash 0.8" libxxhash-dev)

if(missing_names)
  list(JOIN missing_names ", " names)
  list(JOIN missing_packages " " packages)
  message(FATAL_ERROR "weald cannot be built without: ${names}. On Debian or Ubuntu:\n"
    "  apt-get install ${packages}\n"
    "Elsewhere, load their modules, or name their folders in CMAKE_PREFIX_PATH.")
endif()

# Several plugins and weald-fields share it.
set(HDF5_PREFER_PARALLEL ON CACHE BOOL "")
find_package(HDF5 1.10.7 QUIET COMPONENTS C)
