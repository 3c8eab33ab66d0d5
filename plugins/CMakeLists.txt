# weald_add_plugin_library(<target> <source>...)
#
# Code that several plugins share. Its folder holds no plugin, and it includes none.
function(weald_add_plugin_library target)
  add_library(${target} STATIC ${ARGN})
  target_link_libraries(${target} PUBLIC weald::sdk)
  target_include_directories(${target} INTERFACE ..)
  set_target_properties(${target} PROPERTIES CXX_STANDARD 17 POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
endfunction()

# Every other folder KIND/NAME is one plugin, built as a stranger's would be.
file(GLOB scripts CONFIGURE_DEPENDS */*/CMakeLists.txt)
foreach(script ${scripts})
  cmake_path(GET script PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
