# The plugins that `weald test-plugin` adds to a case. No other command looks in their folder.
set(WEALD_PLUGIN_DIRECTORY ${PROJECT_BINARY_DIR}/lib/weald/conformance)
foreach(name codec fingerprint gaps patchy preconditioner solver)
  weald_add_plugin(conformance-${name} ${name}.cpp)
  target_compile_options(conformance-${name} PRIVATE -O0)
endforeach()
install(DIRECTORY ${WEALD_PLUGIN_DIRECTORY} DESTINATION lib/weald USE_SOURCE_PERMISSIONS)
