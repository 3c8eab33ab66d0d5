# What differs when pip builds a wheel. pyproject.toml has the rest.

# The files go to the root of the environment, so that weald-engine is on its PATH.
install(CODE "set(CMAKE_INSTALL_PREFIX [[${SKBUILD_DATA_DIR}]])")

# The build folder may be that of an earlier wheel, with plugins that no longer exist.
file(REMOVE_RECURSE ${WEALD_PLUGIN_DIRECTORY} ${PROJECT_BINARY_DIR}/share/weald/dashboard)

# pip clones and unpacks into a new folder each time, which would defeat the compiler's cache.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "/ccache$")
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR})
endif()
