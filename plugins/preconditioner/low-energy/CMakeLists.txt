weald_add_plugin(preconditioner-low-energy low_energy.cpp condensed_system.cpp modal_element.cpp
  LIBRARIES weald_smoothing)
