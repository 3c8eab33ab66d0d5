# The SDK as a target, and the function that builds a plugin against it.
# Reads WEALD_INCLUDE_DIRECTORY, WEALD_MANIFEST_TOOL, WEALD_ARCHITECTURE and, if set,
# WEALD_PLUGIN_DIRECTORY.

if(NOT TARGET weald::sdk)
  add_library(weald_sdk INTERFACE)
  add_library(weald::sdk ALIAS weald_sdk)
  target_include_directories(weald_sdk INTERFACE ${WEALD_INCLUDE_DIRECTORY})
  target_compile_features(weald_sdk INTERFACE cxx_std_17)
  # Standard C++ mode would otherwise turn fused multiply-adds off.
  target_compile_options(weald_sdk INTERFACE -ffp-contract=fast -fno-math-errno)
  target_link_options(weald_sdk INTERFACE -pthread)
  if(WEALD_ARCHITECTURE)
    target_compile_options(weald_sdk INTERFACE -march=${WEALD_ARCHITECTURE})
  endif()
endif()

# weald_add_plugin(<target> <source>... [LIBRARIES <library>...])
#
# Builds a plugin, and beside it the manifest by which weald finds it without loading it.
function(weald_add_plugin target)
  cmake_parse_arguments(PARSE_ARGV 1 plugin "" "" LIBRARIES)
  add_library(${target} MODULE ${plugin_UNPARSED_ARGUMENTS})
  target_link_libraries(${target} PRIVATE weald::sdk ${plugin_LIBRARIES})
  target_link_options(${target} PRIVATE LINKER:--no-undefined LINKER:--as-needed)
  set_target_properties(${target} PROPERTIES
    C_VISIBILITY_PRESET hidden CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  if(NOT CMAKE_CXX_STANDARD)
    set_target_properties(${target} PROPERTIES CXX_STANDARD 17)
  endif()
  if(WEALD_PLUGIN_DIRECTORY)
    set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${WEALD_PLUGIN_DIRECTORY})
  endif()
  add_custom_command(TARGET ${target} POST_BUILD VERBATIM
    COMMAND ${WEALD_MANIFEST_TOOL} $<TARGET_FILE:${target}>
      $<TARGET_FILE_DIR:${target}>/${target}.weald.json)
endfunction()

# weald_omit_plugin(<target> <kind> <name> <package>)
#
# Stands in for a plugin whose library was not found, so that choosing it names the package.
function(weald_omit_plugin target kind name package)
  message(STATUS "Leaving out the ${kind} ${name}: install ${package} to get it")
  file(WRITE ${WEALD_PLUGIN_DIRECTORY}/${target}.weald.json
    "{\"v\": 1, \"kind\": \"${kind}\", \"name\": \"${name}\", \"missing\": \"${package}\"}\n")
endfunction()
