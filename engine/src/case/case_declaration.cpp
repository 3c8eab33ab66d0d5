#include "case/case_declaration.hpp"

#include <algorithm>
#include <set>

#include <weald/schema.hpp>

#include "case/input_errors.hpp"
#include "case/resilience_declaration.hpp"
#include "case/table.hpp"
#include "case/value.hpp"

namespace weald::engine {
namespace {

/// The deepest refinement that p4est allows in three dimensions.
constexpr int deepest_level = 18;
/// Keeps a count within an `int`.
constexpr double largest_count = 1e9;

void describe_time(Schema& time) {
  time.number("end", "Stops at this simulated time, landing on it exactly.").above(0).optional();
  time.integer("steps", "Stops after this many steps in all, those before a resume included.")
      .at_least(0)
      .optional();
  time.number("steady",
              "Stops once no value of the solution changes faster than this, for each unit of "
              "time, and the change is not growing.")
      .above(0)
      .optional();
  time.duration("walltime", "Stops with a checkpoint within this wall time of the launch.")
      .above(0)
      .optional();
  time.number("dt", "A fixed time step. Give this or cfl, not both.").above(0).optional();
  time.number("cfl",
              "Chooses each time step for this Courant number. Without this or dt, the physics "
              "takes a stable one.")
      .above(0)
      .optional();
  time.number("max_dt", "The longest step that cfl may choose.").above(0).optional();
}

void describe_until(Schema& until) {
  until.number("time", "A simulated time.").at_least(0);
  until.group("limit", "A simulated time or a step.", [](Schema& limit) {
    limit.number("time", "A simulated time.").at_least(0).optional();
    limit.integer("steps", "A step.").at_least(0).optional();
  });
}

void describe_adapt(Schema& adapt) {
  adapt.plugin("indicator", "Gives each element the number that the thresholds apply to.",
               "indicator");
  adapt.number("refine_above", "Splits an element whose indicator is above this.");
  adapt
      .number("coarsen_below",
              "Merges sibling elements whose indicators are all below this, which must be below "
              "refine_above. Without it, nothing is coarsened.")
      .optional();
  adapt.expression("max_level", "The deepest level to refine to, which may depend on x, y and z.")
      .without_time()
      .at_least(0)
      .at_most(deepest_level);
  adapt.schedule("every", "When to adapt while stepping. Without it, only the passes adapt.")
      .without_walltime()
      .optional();
  adapt
      .either("until", "The last time, or {steps: N}, to adapt at. The mesh then stays as it is.",
              describe_until)
      .optional();
  adapt
      .schedule("average",
                "Samples the indicator on this schedule, and marks by its mean over the time since "
                "the last adaptation. Without it, marks follow the present value.")
      .without_walltime()
      .optional();
  adapt
      .integer("max_elements",
               "The most elements to adapt to. Those with the largest indicator are split first, "
               "and where that needs room, coarsen_below rises in step with refine_above.")
      .at_least(1)
      .optional();
  adapt
      .flag("smooth",
            "Also splits an element between two finer ones, and the neighbours of a family that "
            "would stand alone.")
      .otherwise(true);
  adapt
      .integer("passes",
               "How many times to initialise or solve, estimate and adapt before the first step.")
      .at_least(0)
      .at_most(largest_count)
      .otherwise(0);
}

void describe_case(Schema& schema) {
  schema.summary("A weald case. The shortest is a mesh and a physics.");
  schema
      .expression("parameters",
                  "Named expressions, in any order, for use in any number or expression.")
      .on_boundary()
      .named()
      .optional();
  schema
      .group("tables", "Data that any expression can call as NAME(t), interpolated linearly.",
             describe_table)
      .named()
      .optional();
  schema.plugin("functions", "C++ that any expression can call as NAME(...).", "function")
      .named()
      .optional();
  schema.plugin("mesh", "The domain and its first elements.", "mesh");
  schema.integer("degree", "The polynomial degree of every element, in each direction.")
      .at_least(1)
      .at_most(11)
      .otherwise(4);
  schema.plugin("physics", "The equations, with their boundary and initial conditions.", "physics");
  schema
      .expression("fields",
                  "New fields for outputs and indicators: an expression, or a list of them for a "
                  "vector. They may use other fields, and derivatives such as dx(u).")
      .of_fields()
      .one_or_list()
      .named()
      .optional();
  schema
      .group("time",
             "How to step, and when to stop: at whichever limit comes first. Absent for a steady "
             "physics.",
             describe_time)
      .optional();
  schema.group("adapt", "Refines and coarsens the mesh to follow the solution.", describe_adapt)
      .optional();
  schema.group("parallel", "How the ranks work together.", [](Schema& parallel) {
    parallel
        .choice(
            "exchange",
            "How the values of shared nodes travel. All give the same bits. `auto` tries each "
            "once a mesh has lasted for a while.",
            {"auto", "pairwise", "neighborhood", "crystal-router", "one-sided", "shared-memory"})
        .otherwise("auto");
  });
  schema.plugin("balancer", "Shares the elements among the ranks.", "balancer");
  schema
      .plugin("checkpoint",
              "Where and when to save the state. A run that is stopped saves it to disk anyway.",
              "checkpoint")
      .list()
      .otherwise("[]");
  schema.plugin("output", "What to measure and to write.", "output").list().otherwise("[]");
  declare_resilience(schema);
}

void describe_refinement(Schema& refine) {
  refine
      .expression("where", "A condition on x, y and z, tried at each element's centre and corners.")
      .without_time();
  refine.integer("level", "The level to refine to where the condition holds.")
      .at_least(0)
      .at_most(deepest_level);
}

void describe_any_mesh(Schema& mesh) {
  mesh.integer("level", "How many times to halve every tree in each direction.")
      .at_least(0)
      .at_most(deepest_level)
      .otherwise(0);
  mesh.group("refine", "Regions to refine further. Adaptation never coarsens below this and level.",
             describe_refinement)
      .list()
      .otherwise("[]");
  mesh.expression("map", "Moves the point x, y, z to this one. All else sees the moved point.")
      .without_time()
      .per_dimension()
      .optional();
}

void describe_any_solver(Schema& solver) {
  solver
      .number("tolerance",
              "Converged when the 2-norm of the residual is at most this times that of the "
              "right-hand side, whatever the first guess.")
      .at_least(0)
      .below(1)
      .otherwise(1e-8);
  solver.number("absolute_tolerance", "Also converged when the residual's 2-norm is at most this.")
      .at_least(0)
      .otherwise(0);
  solver.integer("max_iterations", "The run fails if a solve has not converged after this many.")
      .at_least(1)
      .at_most(largest_count)
      .otherwise(1000);
  solver.integer("projection", "How many earlier solutions to keep for making the first guess.")
      .at_least(0)
      .at_most(64)
      .otherwise(0);
  solver
      .flag("history",
            "Records the residual after each iteration, relative to the right-hand side, in the "
            "step events and the summary.")
      .otherwise(false);
}

void describe_any_output(Schema& output) {
  output
      .text("name", "Names its results and files: letters, digits, _, - and . (default: its type).")
      .optional();
  output.schedule("every", "Also samples at step 0 and on this schedule, not only at the end.")
      .optional();
}

void describe_any_checkpoint(Schema& checkpoint) {
  checkpoint
      .schedule("every",
                "When to save the state while stepping. With auto, the interval follows from what "
                "a checkpoint is measured to cost and from resilience.mtbf. That is the "
                "default of a level in memory.")
      .or_auto()
      .optional();
}

void describe_any_balancer(Schema& balancer) {
  balancer
      .schedule("every",
                "When to check the balance, apart from after each adaptation. A balancer that goes "
                "by timings checks every 10 steps unless told.")
      .without_walltime()
      .optional();
  balancer
      .number("threshold",
              "A scheduled check, and any that goes by timings, moves elements only if the largest "
              "load of a rank, over the mean, is above this.")
      .at_least(1)
      .otherwise(1.05);
}

bool is_safe_file_name(std::string_view name) {
  constexpr std::size_t longest = 100;
  const auto is_safe = [](unsigned char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' ||
           c == '-' || c == '.' || c > 0x7FU;
  };
  return !name.empty() && name.size() <= longest && name.front() != '.' && name.front() != '-' &&
         std::ranges::all_of(name, is_safe);
}

void check_output_names(const Value& outputs, FaultList& faults) {
  std::set<std::string> names;
  for (const Value& output : outputs) {
    const Value* name = output.find("name");
    if (name == nullptr) continue;
    if (!is_safe_file_name(name->text())) {
      faults.add(name->site(), in_quotes(name->text()) +
                                   " cannot name an output's files. Use up to 100 letters, digits, "
                                   "_, - and ., and start with neither of the last two.");
    } else if (!names.insert(name->text()).second) {
      faults.add(name->site(), "Two outputs are named " + in_quotes(name->text()) +
                                   ". Give this one another \"name\".");
    }
  }
}

}  // namespace

std::string case_schema() {
  Schema schema;
  describe_case(schema);
  return schema.json();
}

const Declaration& case_declaration() {
  static const Declaration declaration = [] {
    Declaration root = read_declaration(case_schema());
    std::ranges::find(root.children, "parameters", &Declaration::key)->is_read_elsewhere = true;
    return root;
  }();
  return declaration;
}

std::string common_schema(std::string_view kind) {
  Schema schema;
  if (kind == "mesh") describe_any_mesh(schema);
  if (kind == "solver") describe_any_solver(schema);
  if (kind == "output") describe_any_output(schema);
  if (kind == "checkpoint") describe_any_checkpoint(schema);
  if (kind == "balancer") describe_any_balancer(schema);
  return schema.json();
}

void check_relations(const Value& root, FaultList& faults) {
  const Value* time = root.find("time");
  if (time != nullptr && time->has("dt") && time->has("cfl")) {
    const Site& cfl = (*time)["cfl"].site();
    const bool dt_is_override = (*time)["dt"].site().location.line == 0;
    faults.add(
        dt_is_override ? (*time)["dt"].site() : cfl,
        "time has both \"dt\", a fixed step, and \"cfl\", which chooses the step. Keep one.");
  }
  const Value* adapt = root.find("adapt");
  if (adapt != nullptr && adapt->has("coarsen_below") && adapt->has("refine_above") &&
      adapt->number("coarsen_below") >= adapt->number("refine_above")) {
    faults.add((*adapt)["coarsen_below"].site(),
               concat("adapt.coarsen_below must be below refine_above, which is ",
                      adapt->number("refine_above"), "."));
  }
  if (const Value* outputs = root.find("output")) check_output_names(*outputs, faults);
  check_drills(root, faults);
}

}  // namespace weald::engine
