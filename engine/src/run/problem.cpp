#include "run/problem.hpp"

#include <algorithm>
#include <cmath>
#include <iomanip>
#include <utility>

#include <weald/fields.hpp>

#include "mesh/refinement.hpp"
#include "parallel/loss.hpp"
#include "plugin/function_plugin.hpp"
#include "run/capacity.hpp"
#include "run/steering.hpp"

namespace weald::engine {
namespace {

std::vector<std::string> names_of(const Fields& fields) {
  std::vector<std::string> names;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    const weald::Field field(fields[i]);
    names.push_back(field.name());
    for (int c = 0; c < field.components(); ++c) names.push_back(field.component_name(c));
  }
  return names;
}

/// Why a run cannot use a method, or nothing if it can.
std::string_view obstacle_to(Carriage method, int teams) {
  const bool has_window = method == Carriage::one_sided || method == Carriage::shared_memory;
  if (has_window && loss::is_watching()) return "ULFM cannot repair its windows";
  // Open MPI 4 names a window's file after its communicator's number, which teams have in common.
  if (method == Carriage::one_sided && teams > 1) return "MPI may mix up the teams' windows";
  return {};
}

std::vector<Carriage> carriages_of(const Value& exchange, int teams, Journal& journal) {
  const bool is_named = std::ranges::count(carriage_names, exchange.text()) > 0;
  std::vector<Carriage> methods;
  for (std::size_t index = 0; index < carriage_names.size(); ++index) {
    if (is_named && carriage_names[index] != exchange.text()) continue;
    const auto method = static_cast<Carriage>(index);
    const std::string_view obstacle = obstacle_to(method, teams);
    if (obstacle.empty()) {
      methods.push_back(method);
    } else if (is_named) {
      journal.warn(concat(exchange.where(), ": pairwise takes the place of ", exchange.text(),
                          ", since ", obstacle, "."));
      methods.push_back(Carriage::pairwise);
    }
  }
  return methods;
}

// The physics records that series itself, and cannot see the outputs' names.
void expect_free_series(const Value& root) {
  if (!root["physics"].has("bulk_velocity")) return;
  for (const Value& output : root["output"]) {
    if (output.text("name") != "driving_force") continue;
    output["name"].fail("bulk_velocity writes the series \"driving_force\". Rename this output.");
  }
}

}  // namespace

Problem::Problem(const World& world, const Request& request, Journal& journal)
    : is_confined_(request.is_confined),
      catalog_(request.plugin_folders),
      host_(world, catalog_, journal, request.threads),
      root_(&validate(
          cases_.emplace_back(read(request.case_file, request.overrides, request.case_text)))),
      physics_(host_, root()["physics"]),
      derived_fields_(host_, source(), root().find("fields")),
      time_(TimeLimits::read(root(), is_steady())),
      identity_(host_, root(), request.overrides) {
  world.set_carriages(carriages_of(root()["parallel"]["exchange"], policy().teams, journal));
  host_.planned_ranks = request.recovery ? 0 : request.ranks.value_or(0);
  host_.local_store.is_confined = is_confined_;
  host_.local_store.checks_places = !request.recovery && !request.folder.empty();
  expect_vectors_can_cross();
  expect_free_series(root());
  source().expect_unhidden(names_of(host_.fields));
  const Value* adapt = root().find("adapt");
  if (adapt == nullptr) return;
  if (is_steady() && adapt->has("every")) {
    (*adapt)["every"].fail(physics_.type(), " takes no steps. Use \"passes\" instead.");
  }
  if (!adapt->has("every") && adapt->integer("passes") == 0) {
    journal.warn(
        concat(adapt->where(), ": adapt has neither passes nor every, and so never acts."));
  }
}

std::optional<double> Problem::change(const TimeLimits& limits) const {
  if (!limits.steady) return std::nullopt;
  double change = 0;
  physics_.call(&weald_physics_calls::change, &change);
  return std::isfinite(change) ? std::optional(change) : std::nullopt;
}

weald_pace Problem::pace() const {
  weald_pace pace{};
  pace.size = sizeof pace;
  physics_.call(&weald_physics_calls::pace, &pace);
  return pace;
}

void Problem::expect_stable(double dt, const weald_pace& pace, bool is_first) const {
  constexpr double round_off = 1e-8;
  if (pace.largest_cfl <= 0 || dt * pace.rate <= pace.largest_cfl * (1 + round_off)) return;
  const auto [x, y, z] = pace.position;
  const std::string message = concat(
      std::setprecision(4), "a step of ", dt, " has a CFL number of ", dt * pace.rate, " at (", x,
      ", ", y, coarse().dimension() == 3 ? concat(", ", std::setprecision(4), z) : "", "), and ",
      physics_.type(), " at degree ", degree(), " is unstable above ", pace.largest_cfl, ". ",
      time_.dt ? concat("Set time.dt below ", std::setprecision(4), pace.largest_cfl / pace.rate,
                        ", or remove it")
               : "Lower time.cfl, or remove it",
      " to have stable steps chosen.");
  const Value* key = root()["time"].find(time_.dt ? "dt" : "cfl");
  // A CFL number is as wrong at any step as at the first.
  if (key != nullptr && (is_first || !time_.dt)) key->fail(message);
  throw Error(Fault::numerics, message);
}

void Problem::bind_fields() {
  source().expect_unhidden(names_of(host_.fields));
  derived_fields_.bind();
}

Case Problem::read(const std::filesystem::path& case_file,
                   const std::vector<std::string>& overrides,
                   const std::optional<std::string>& known_text) const {
  Case source(case_file, overrides, catalog_, [&](const std::filesystem::path& path) {
    if (known_text) return *known_text;
    std::string text;
    host_.world.on_root([&] { text = read_case_file(path); });
    host_.world.broadcast(text);
    return text;
  });
  source.load_functions_with([this](const Value& it) { return load_function(catalog_, it); });
  if (is_confined_) source.confine();
  return source;
}

const Value& Problem::validate(Case& source) {
  const Value& mesh = source.validate_mesh();
  const Instance<weald_mesh_calls> builder(host_, mesh);
  weald_trees trees{};
  trees.size = sizeof trees;
  builder.call(&weald_mesh_calls::build, &trees);
  expect_room_for_trees(host_.world, trees, mesh);
  const CoarseMesh& coarse = host_.coarse.emplace(trees, read_map(mesh, trees.dimension),
                                                  (mesh.has("map") ? mesh["map"] : mesh).where());
  const Value& root = source.validate(coarse.dimension(), coarse.boundary_names());
  host_.degree = static_cast<int>(root.integer("degree"));
  return root;
}

Problem::Revision Problem::revised(const std::filesystem::path& case_file,
                                   const std::vector<std::string>& overrides) const {
  Revision revision{read(case_file, overrides), nullptr, {}};
  const auto judge = [&] {
    revision.root = &revision.source.validate(coarse().dimension(), coarse().boundary_names());
    expect_steerable(root(), *revision.root);
    expect_free_series(*revision.root);
    revision.time = TimeLimits::read(*revision.root, is_steady());
  };
  // Nodes may disagree on whether a new file exists yet. Agreeing leaves only the faults' text.
  if (host_.world.size() > 1) {
    host_.world.together(judge);
  } else {
    judge();
  }
  return revision;
}

void Problem::adopt(Revision revision) {
  cases_.push_back(std::move(revision.source));
  root_ = revision.root;
  time_ = revision.time;
}

// A periodic pair shares its nodes, and so the components of a vector, which would have to turn.
void Problem::expect_vectors_can_cross() const {
  for (std::size_t i = 0; i < host_.fields.size(); ++i) {
    if (host_.fields[i].components == 1) continue;
    if (!coarse().has_turned_pair()) return;
    root()["mesh"].fail(
        "a periodic face is turned against its partner. Only a scalar can cross such a pair, and ",
        physics_.type(), " has the vector ", host_.fields[i].name,
        ". Mesh the whole turn, or set \"periodic: []\".");
  }
}

}  // namespace weald::engine
