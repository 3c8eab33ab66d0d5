add_library(weald_case STATIC
  case.cpp
  case_declaration.cpp
  catalog.cpp
  declaration.cpp
  definitions.cpp
  duration.cpp
  evaluator.cpp
  expression.cpp
  formula.cpp
  functions.cpp
  input_errors.cpp
  json_schema.cpp
  location.cpp
  overrides.cpp
  parameters.cpp
  plugin_choices.cpp
  read_yaml.cpp
  resilience_declaration.cpp
  save.cpp
  slips.cpp
  source_text.cpp
  table.cpp
  validate_containers.cpp
  validate_either.cpp
  validate_scalars.cpp
  validator.cpp
  value.cpp
  write_yaml.cpp)
target_compile_features(weald_case PUBLIC cxx_std_20)
target_include_directories(weald_case PUBLIC ${CMAKE_CURRENT_SOURCE_DIR}/..)
target_link_libraries(weald_case
  PUBLIC weald::sdk nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::muparser
          # yaml-cpp gave its target a namespace in version 0.8.
          $<IF:$<TARGET_EXISTS:yaml-cpp::yaml-cpp>,yaml-cpp::yaml-cpp,yaml-cpp>)
