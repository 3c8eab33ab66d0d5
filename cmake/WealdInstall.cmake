# A build folder, the prefix of `cmake --install` and the environment that a wheel is installed in
# all have one layout. An installed one needs neither the checkout nor the build, and may be moved.

function(weald_write_command python path)
  set(WEALD_PYTHON ${python})
  configure_file(cmake/weald.in ${path} @ONLY FILE_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
endfunction()

# Links a file or folder of the checkout into the build folder, and installs a copy.
function(weald_link source destination)
  cmake_path(GET destination PARENT_PATH parent)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${source} ${PROJECT_BINARY_DIR}/${destination} SYMBOLIC)
  if(ARGN STREQUAL NO_INSTALL)
    return()
  elseif(IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${source})
    install(DIRECTORY ${source}/ DESTINATION ${destination})
  else()
    install(FILES ${source} DESTINATION ${parent})
  endif()
endfunction()

weald_link(engine/include/weald include/weald)
weald_link(cmake/WealdPlugin.cmake lib/cmake/weald/WealdPlugin.cmake)
weald_link(configs share/weald/configs)
weald_link(templates share/weald/templates)
weald_link(LICENSE share/weald/LICENSE)
weald_link(service lib/weald/python NO_INSTALL)

configure_file(cmake/weald-config.cmake.in lib/cmake/weald/weald-config.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lib/cmake/weald/weald-config.cmake DESTINATION lib/cmake/weald)
# The launcher of the MPI that the engine is built with, which need not be the first on the PATH.
file(WRITE ${PROJECT_BINARY_DIR}/lib/weald/mpiexec.txt "${MPIEXEC_EXECUTABLE}\n")
install(FILES ${PROJECT_BINARY_DIR}/lib/weald/mpiexec.txt DESTINATION lib/weald)

foreach(program weald-engine weald-manifest weald-fields)
  if(TARGET ${program})
    set_target_properties(${program} PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
    install(TARGETS ${program} RUNTIME DESTINATION bin)
  endif()
endforeach()
install(DIRECTORY ${WEALD_PLUGIN_DIRECTORY}/ DESTINATION lib/weald/plugins USE_SOURCE_PERMISSIONS)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/weald/dashboard DESTINATION share/weald OPTIONAL)

# For a wheel, pip provides the command and its Python packages.
if(NOT SKBUILD)
  weald_write_command(${WEALD_PYTHON} bin/weald)
  # WEALD_PYTHON may belong to an environment inside the build folder.
  execute_process(COMMAND ${WEALD_PYTHON} -c "import sys; print(sys._base_executable)"
    OUTPUT_VARIABLE base_python OUTPUT_STRIP_TRAILING_WHITESPACE)
  weald_write_command("${base_python}" installed/weald)
  install(PROGRAMS ${PROJECT_BINARY_DIR}/installed/weald DESTINATION bin)
  configure_file(cmake/install-python.cmake.in installed/python.cmake @ONLY)
  install(SCRIPT ${PROJECT_BINARY_DIR}/installed/python.cmake)
endif()
