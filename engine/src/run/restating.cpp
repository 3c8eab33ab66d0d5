// The commands that give a case back, for tools that do not parse YAML.

#include <iostream>

#include "run/commands.hpp"
#include "run/problem.hpp"

namespace weald::engine {

int expand_case(const World& world, const Request& request) {
  Console console(false);
  Journal journal({}, console);
  const Problem problem(world, request, journal);
  if (world.is_root()) std::cout << text_of(problem.root().json()) << '\n';
  return 0;
}

int write_case(const World& world, const Request& request, const std::filesystem::path& file) {
  Console console(false);
  Journal journal({}, console);
  const Problem problem(world, request, journal);
  world.on_root([&] { problem.source().copy_to(file); });
  return 0;
}

}  // namespace weald::engine
