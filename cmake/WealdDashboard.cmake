# Builds the dashboard from a copy, which leaves the checkout's own node_modules alone.

find_program(NPM npm)
execute_process(COMMAND node --version OUTPUT_VARIABLE node_version ERROR_QUIET)
string(REGEX MATCH "[0-9.]+" node_version "${node_version}")
if(NOT NPM OR NOT node_version VERSION_GREATER_EQUAL 18.18)
  message(FATAL_ERROR "The dashboard needs npm and Node 18.18 or newer. On Debian 12:\n"
    "  apt-get install nodejs npm\n"
    "To do without the dashboard, give CMake -DWEALD_DASHBOARD=OFF, or pip "
    "--config-settings=cmake.define.WEALD_DASHBOARD=OFF.")
endif()

set(dashboard ${PROJECT_BINARY_DIR}/share/weald/dashboard)
set(copy ${PROJECT_BINARY_DIR}/dashboard)
set(settings .npmrc index.html package.json package-lock.json tsconfig.json vite.config.ts)
list(TRANSFORM settings PREPEND ${PROJECT_SOURCE_DIR}/dashboard/)
file(GLOB_RECURSE pages CONFIGURE_DEPENDS dashboard/src/*)
file(MAKE_DIRECTORY ${copy})
add_custom_command(OUTPUT ${dashboard}/index.html DEPENDS ${settings} ${pages}
  COMMENT "Building the dashboard" WORKING_DIRECTORY ${copy} VERBATIM
  COMMAND ${CMAKE_COMMAND} -E rm -rf src
  COMMAND ${CMAKE_COMMAND} -E copy_directory ${PROJECT_SOURCE_DIR}/dashboard/src src
  COMMAND ${CMAKE_COMMAND} -E copy ${settings} .
  COMMAND ${NPM} ci --include=dev --ignore-scripts --loglevel=error
  COMMAND ${CMAKE_COMMAND} -E env WEALD_DASHBOARD=${dashboard} ${NPM} run --silent build)
add_custom_target(weald-dashboard ALL DEPENDS ${dashboard}/index.html)
