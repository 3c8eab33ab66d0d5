# No plugin, but what those for continuous fields share.
weald_add_plugin_library(weald_transport
  calculus.cpp diffusion.cpp multistep.cpp scalar.cpp step_control.cpp)
