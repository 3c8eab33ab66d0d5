# No plugin, but what buddy and memory share.
find_package(PkgConfig REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash>=0.8)
weald_add_plugin_library(weald_shards contents.cpp level.cpp shard.cpp)
target_link_libraries(weald_shards PRIVATE PkgConfig::xxhash)
