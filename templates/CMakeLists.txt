# cmake -S . -B build && cmake --build build
# weald run case.yaml --plugin-path build -n 2
# weald test-plugin my-plugin --plugin-path build
cmake_minimum_required(VERSION 3.22)
project(my-plugin LANGUAGES CXX)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

find_package(weald REQUIRED HINTS "@WEALD_CMAKE_DIR@")

# List further sources here, and after them any LIBRARIES to link.
weald_add_plugin(plugin-my-plugin plugin.cpp)
