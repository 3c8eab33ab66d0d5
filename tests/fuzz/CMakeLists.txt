# The fuzzer is the engine with the sources of its readers compiled once more, with the sanitizers.
# Only `make fuzz` builds it.
add_executable(weald-fuzzer EXCLUDE_FROM_ALL fuzzer.cpp)
target_link_libraries(weald-fuzzer PRIVATE weald_engine)
if(WEALD_LINT)
  return()
endif()

# Without optimisation they compile in a third of the time.
add_library(sanitizers INTERFACE)
target_compile_options(sanitizers INTERFACE -O0 -g1 -D_GLIBCXX_ASSERTIONS
  -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
target_link_options(sanitizers INTERFACE -fsanitize=address,undefined)

function(get_sources_of target variable)
  get_target_property(folder ${target} SOURCE_DIR)
  get_target_property(sources ${target} SOURCES)
  list(TRANSFORM sources PREPEND ${folder}/)
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()

get_sources_of(weald_case case_sources)
list(FILTER case_sources EXCLUDE REGEX "(catalog|declaration|json_schema)\\.cpp$")
set(checkpoint_sources mesh/tiling.cpp run/identity.cpp run/restoring.cpp run/saved_run.cpp
  state/degree_change.cpp state/manifest.cpp state/snapshot.cpp state/tails.cpp)
list(TRANSFORM checkpoint_sources PREPEND ${PROJECT_SOURCE_DIR}/engine/src/)
target_sources(weald-fuzzer PRIVATE ${case_sources} ${checkpoint_sources})
set_target_properties(weald-fuzzer PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${case_sources} PROPERTIES UNITY_GROUP case)
set_source_files_properties(${checkpoint_sources} fuzzer.cpp PROPERTIES UNITY_GROUP checkpoint)
target_link_libraries(weald-fuzzer PRIVATE sanitizers)
# These copies come first, and so take the place of those in the engine's libraries.
target_link_options(weald-fuzzer PRIVATE LINKER:--allow-multiple-definition)

set(WEALD_PLUGIN_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/plugins)
foreach(plugin mesh-file checkpoint-disk)
  get_sources_of(${plugin} sources)
  # The manifest's tool has no sanitizer and cannot load it, so it takes the original's manifest.
  add_library(fuzzed-${plugin} MODULE EXCLUDE_FROM_ALL ${sources})
  target_link_libraries(fuzzed-${plugin} PRIVATE weald::sdk sanitizers)
  set_target_properties(fuzzed-${plugin} PROPERTIES OUTPUT_NAME ${plugin} CXX_STANDARD 17
    LIBRARY_OUTPUT_DIRECTORY ${WEALD_PLUGIN_DIRECTORY} CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON)
  add_custom_command(TARGET fuzzed-${plugin} POST_BUILD VERBATIM COMMAND ${CMAKE_COMMAND} -E copy
    $<TARGET_FILE_DIR:${plugin}>/${plugin}.weald.json ${WEALD_PLUGIN_DIRECTORY})
  add_dependencies(fuzzed-${plugin} ${plugin})
  add_dependencies(weald-fuzzer fuzzed-${plugin})
endforeach()
