#include "options.hpp"

#include <algorithm>
#include <cctype>
#include <vector>

#include "../transport/scalar.hpp"

namespace navier_stokes {
namespace {

using weald::Schema;

constexpr int lowest_degree = 3;

void describe_conditions(Schema& condition) {
  condition.choice("word",
                   "`wall`: no slip; it owns the nodes that it shares with others. `symmetry`: no "
                   "flow through a plane of any direction, and no shear along it. `outflow`: as "
                   "below, at a pressure of zero.",
                   {"wall", "symmetry", "outflow"});
  condition.group("velocity", "An inlet, an outlet or a moving wall.", [](Schema& keys) {
    keys.expression("velocity", "The velocity there.").on_boundary().per_dimension();
  });
  condition.group("flow_rate", "An inlet of any cross-section.", [](Schema& keys) {
    keys.expression("flow_rate", "The volume that enters in a unit of time. It may depend on t.");
    keys.choice("profile",
                "`parabolic` is that of developed laminar flow in a duct of this cross-section. "
                "`plug` is uniform, but for the nodes that a wall owns.",
                {"parabolic", "plug"})
        .otherwise("parabolic");
  });
  condition.group("outflow", "Open: viscosity du/dn - p n = -pressure n.", [](Schema& keys) {
    keys.choice("type", "Says that the boundary is open.", {"outflow"});
    keys.expression("pressure", "The pressure beyond it.").on_boundary().otherwise(0);
    keys.flag("damp_backflow",
              "Where fluid enters, adds the traction (u . n) u / 2, which takes out the energy "
              "that it brings. By default it acts on eddies, and not on a flow that enters in good "
              "order.")
        .optional();
  });
  condition.group("typed", "The same as the word alone.", [](Schema& keys) {
    keys.choice("type", "The condition.", {"wall", "symmetry"});
  });
}

void describe_les(Schema& les) {
  const std::vector<std::string> models{"vreman", "wale"};
  les.choice("name", "A model with its defaults.", models);
  les.group("model", "A model and its constants.", [&](Schema& keys) {
    keys.choice("type", "Vreman's (2004), or WALE (Nicoud and Ducros 1999).", models)
        .otherwise("vreman");
    keys.number("constant",
                "Vreman's c, by default 0.07, or WALE's C_w, by default 0.325. The filter's width "
                "is the element's over the degree.")
        .at_least(0)
        .optional();
    keys.number("prandtl", "The eddy viscosity over the scalars' eddy diffusivity.")
        .above(0)
        .otherwise(0.7);
  });
}

void describe_solvers(Schema& solvers) {
  solvers.plugin("pressure", "Solves the pressure's Poisson equation.", "solver")
      .otherwise("{type: cg, tolerance: 1e-6, projection: 8}");
  solvers.plugin("velocity", "Solves for all components of the velocity at once.", "solver")
      .otherwise("{type: cg, tolerance: 1e-9, preconditioner: jacobi}");
  solvers.plugin("*", "Under a scalar's name: solves for that scalar.", "solver")
      .otherwise(transport::default_scalar_solver);
}

}  // namespace

void describe_flow(Schema& schema) {
  schema.summary("Incompressible flow of unit density, third order in time, from degree 3.");
  schema.number("viscosity", "The kinematic viscosity.").above(0);
  schema.group("initial", "The state at time zero.", [](Schema& initial) {
    initial.expression("velocity", "It should be free of divergence. The boundaries override it.")
        .per_dimension()
        .otherwise(0);
    weald::StoredState::describe(initial);
  });
  schema
      .either("boundary",
              "A condition for each boundary, or for `default`. Without an outflow, the "
              "pressure's mean is zero.",
              describe_conditions)
      .per_boundary();
  schema
      .expression("force",
                  "The body force for each unit of mass. It may use the scalars, as buoyancy does, "
                  "and the velocity.")
      .of_fields()
      .per_dimension()
      .otherwise(0);
  schema.plugin("forcing", "Further body forces.", "forcing").list().otherwise("[]");
  schema
      .number("bulk_velocity",
              "Holds the velocity's mean over the domain, from the start, by a uniform force along "
              "the directions in which the flow is free to go. The series `driving_force` has it.")
      .per_dimension()
      .optional();
  schema
      .group("scalars", "Fields that the flow carries, such as a temperature, by their names.",
             [](Schema& scalar) {
               transport::describe_scalar(scalar);
               scalar.expression("initial", "Its value at time zero.").otherwise(0);
             })
      .named()
      .optional();
  schema
      .either("les", "An eddy viscosity, for turbulence that the mesh cannot resolve.",
              describe_les)
      .optional();
  schema.group("solvers", "The solver of each linear system.", describe_solvers);
}

Kind kind_of(const weald::Options& condition) {
  const std::string form = condition.alternative();
  const std::string word = form == "word"    ? condition.text()
                           : form == "typed" ? condition.text("type")
                                             : form;
  if (word == "wall") return Kind::wall;
  if (word == "symmetry") return Kind::symmetry;
  if (word == "outflow") return Kind::outflow;
  return word == "velocity" ? Kind::velocity : Kind::flow_rate;
}

void check_options(const weald::Options& options, const weald::Context& context) {
  if (context.mesh().degree() < lowest_degree) {
    options.fail("navier-stokes needs a degree of ", lowest_degree, " or more, not ",
                 context.mesh().degree(), ".");
  }
  std::vector<std::string> solves{"pressure", "velocity"};
  for (std::size_t k = 0; options.has("scalars") && k < options["scalars"].size(); ++k) {
    solves.push_back(options["scalars"].key(k));
  }
  const weald::Options solvers = options["solvers"];
  for (std::size_t k = 0; k < solvers.size(); ++k) {
    const std::string name = solvers.key(k);
    if (std::count(solves.begin(), solves.end(), name) > 0) continue;
    solvers.at(k).fail("there is no solve \"", name, "\".", weald::suggestion(name, solves));
  }
}

void expect_free_name(const std::string& name, const weald::Options& scalar,
                      const weald::Context& context) {
  const auto is_part = [](unsigned char it) { return std::isalnum(it) != 0 || it == '_'; };
  if (name.empty() || std::isdigit(static_cast<unsigned char>(name[0])) != 0 ||
      !std::all_of(name.begin(), name.end(), is_part)) {
    scalar.fail("name a scalar with letters, digits and _.");
  }
  for (const weald::Field& field : context.fields()) {
    for (int c = 0; c < field.components(); ++c) {
      if (name != field.name() && name != field.component_name(c)) continue;
      scalar.fail("the flow has a field \"", name, "\" already. Rename this scalar.");
    }
  }
}

}  // namespace navier_stokes
