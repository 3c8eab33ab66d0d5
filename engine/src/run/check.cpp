#include <algorithm>
#include <iostream>
#include <regex>

#include "case/input_errors.hpp"
#include "run/commands.hpp"
#include "run/run.hpp"

namespace weald::engine {
namespace {

// Beyond these, checking would take more than moments, and the size is an estimate.
constexpr double most_elements_to_build = 2e6;
constexpr double most_nodes_to_number = 6e6;
constexpr double most_nodes_to_initialise = 2e5;

struct Size {
  double elements = 0;
  double unknowns = 0;
  double bytes = 0;
  bool is_exact = false;
};

void try_first_state(Run& run) {
  try {
    run.initialise();
    run.try_first_step();
  } catch (const Error& error) {
    if (error.fault() != Fault::numerics) throw;  // That is for the run to report.
  }
}

/// Builds as much of the run as is quick to build, so that its plugins can object to the mesh.
Size measure(Run& run, std::optional<int> ranks) {
  Problem& problem = run.problem();
  const Capacity capacity(problem, ranks.value_or(1));
  Size size;
  Forest::Pointer forest = run.simulation().base_forest([&](double elements) {
    const std::string objection = capacity.objection(elements);
    if (ranks && !objection.empty()) problem.root()["mesh"].fail(objection);
    size.elements = elements;
    return elements <= most_elements_to_build && objection.empty();
  });
  const int dimension = problem.coarse().dimension();
  if (forest) size.elements = static_cast<double>(forest->global_count());
  size.unknowns = size.elements * problem.unknowns_per_element();
  size.bytes = capacity.bytes_for(size.elements) +
               capacity.assess_solves(problem, size.elements, ranks.has_value());
  if (forest && size.elements * power(problem.degree() + 1, dimension) <= most_nodes_to_number) {
    run.simulation().create(std::move(forest));
    size.unknowns = static_cast<double>(problem.host().state.unknowns());
    size.is_exact = true;
    if (!problem.is_steady() && size.unknowns <= most_nodes_to_initialise) try_first_state(run);
  }
  return size;
}

/// The physics' option that has a value for each boundary, whatever it is called.
Json boundary_conditions(const Problem& problem) {
  const std::vector<std::string>& names = problem.coarse().boundary_names();
  for (const Value& option : problem.root()["physics"]) {
    if (!names.empty() &&
        std::ranges::all_of(names, [&](auto& name) { return option.has(name); })) {
      return option.json();
    }
  }
  return Json::object();
}

/// A fault that came through a plugin is only text: "FILE:LINE:COLUMN: KEY: message".
std::vector<InputFault> faults_in(const std::string& text) {
  const std::string line = text.substr(0, std::min<std::size_t>(text.find('\n'), 2000));
  static const std::regex located(R"((.*?):(\d{1,9}):(\d{1,9}): (?:([^ :]+): )?(.*))");
  std::smatch parts;
  if (!std::regex_match(line, parts, located)) return {{"", 0, 0, "", text}};
  return {{parts[1], std::stoi(parts[2]), std::stoi(parts[3]), parts[4], parts[5]}};
}

Json faults_of(const Error& error) {
  const auto* input = dynamic_cast<const InputErrors*>(&error);
  Json faults = Json::array();
  for (const InputFault& fault : input != nullptr ? input->faults() : faults_in(error.what())) {
    faults.push_back({{"file", fault.file},
                      {"line", fault.line},
                      {"column", fault.column},
                      {"key", fault.key},
                      {"message", fault.message}});
  }
  return faults;
}

Json whole(double count) {
  return count < 9e18 ? Json(static_cast<std::int64_t>(count)) : Json(count);
}

void print_report(const Request& request, const Problem& problem, const Size& size,
                  const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) std::cout << "warning: " << warning << '\n';
  const char* about = size.is_exact ? "" : "about ";
  std::cout << request.case_file.string() << " is valid: " << problem.physics().type() << " in "
            << problem.coarse().dimension() << "D at degree " << problem.degree() << ".\n"
            << "  elements: " << about << whole(size.elements)
            << (problem.root().has("adapt") ? ", before adaptation\n" : "\n")
            << "  unknowns of one field: " << about << whole(size.unknowns) << '\n'
            << "  memory: about " << whole(size.bytes / (1 << 20)) << " MiB\n";
  const Json conditions = boundary_conditions(problem);
  for (const auto& [name, condition] : conditions.items()) {
    std::cout << "  boundary " << name << ": "
              << (condition.is_string() ? condition.get<std::string>() : text_of(condition))
              << '\n';
  }
}

}  // namespace

int check_case(const World& world, const Request& request, bool as_json, bool adds_json) {
  Console console(false);
  Journal journal({}, console);
  const Stopwatch stopwatch;
  try {
    if (request.is_steering) {
      Request running = request;
      running.overrides.clear();
      Problem(world, running, journal).revised(request.case_file, request.overrides);
    }
    const Crew crew(world);
    Run run(crew, request, journal, stopwatch, stopwatch);
    const Size size = measure(run, request.ranks);
    if (!world.is_root()) return 0;
    if (!as_json) {
      print_report(request, run.problem(), size, journal.early_warnings());
      if (!adds_json) return 0;
    }
    console.say(text_of({{"errors", Json::array()},
                         {"warnings", journal.early_warnings()},
                         {"dimension", run.problem().coarse().dimension()},
                         {"elements", whole(size.elements)},
                         {"dofs", whole(size.unknowns)},
                         {"memory_bytes", whole(size.bytes)},
                         {"resilience", run.problem().policy().json()},
                         {"boundaries", boundary_conditions(run.problem())}}));
    return 0;
  } catch (const Error& error) {
    if (!as_json || error.fault() != Fault::bad_input) throw;
    if (world.is_root()) {
      console.say(text_of({{"errors", faults_of(error)},
                           {"elements", nullptr},
                           {"dofs", nullptr},
                           {"memory_bytes", nullptr}}));
    }
    return static_cast<int>(error.fault());
  }
}

}  // namespace weald::engine
