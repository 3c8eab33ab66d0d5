// The options by which a case selects fields and boundaries, so that they mean the same everywhere.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <weald/boundary_groups.hpp>
#include <weald/context.hpp>
#include <weald/formula.hpp>
#include <weald/options.hpp>
#include <weald/schema.hpp>
#include <weald/suggest.hpp>

namespace weald {

/// The grid of one place, for as long as that lives.
inline Grid grid_at(const Point& place) {
  return {{{place.data(), 1}, {&place[1], 1}, {&place[2], 1}}};
}

/// Declares `field`. `purpose` is the first sentence of its description.
inline void declare_field(Schema& schema, const std::string& purpose) {
  schema
      .text("field", purpose +
                         " It may be one component, such as `velocity_x`. By default, the first "
                         "field of the physics.")
      .optional();
}

inline FieldChoice selected_field(const Options& options, const Context& context) {
  if (options.has("field")) return {context, options.text("field"), options["field"]};
  const std::vector<Field> fields = context.fields();
  if (fields.empty()) options.fail("this needs a field, but the physics has none.");
  return FieldChoice(fields.front());
}

/// Declares `fields`. `purpose` is the first sentence of its description.
inline void declare_fields(Schema& schema, const std::string& purpose) {
  schema
      .text("fields", purpose +
                          " Each may be one component, such as `velocity_x`. By default, those "
                          "that the physics solves for, without derived ones such as `vorticity`.")
      .one_or_list()
      .optional();
}

/// Refuses a component that is selected twice, since outputs tell them apart by name.
inline std::vector<FieldChoice> selected_fields(const Options& options, const Context& context) {
  std::vector<FieldChoice> choices;
  if (!options.has("fields")) {
    for (const Field& field : context.fields()) {
      if (!field.is_derived()) choices.emplace_back(field);
    }
    return choices;
  }
  for (const Options item : options["fields"]) {
    const FieldChoice choice(context, item.text(), item);
    for (const FieldChoice& earlier : choices) {
      const bool overlaps = earlier.field() == choice.field() &&
                            earlier.first() < choice.first() + choice.components() &&
                            choice.first() < earlier.first() + earlier.components();
      if (overlaps) item.fail("this repeats \"", earlier.name(), "\". Leave one of them out.");
    }
    choices.push_back(choice);
  }
  return choices;
}

/// What ends the name of each component, such as "xx". Empty for a scalar or a vector.
inline std::vector<std::string> tensor_suffixes(const FieldChoice& field) {
  std::vector<std::string> suffixes;
  if (field.components() == 1 || field.component_name(0) == field.name() + "_x") return suffixes;
  for (int c = 0; c < field.components(); ++c) {
    suffixes.push_back(field.component_name(c).substr(field.name().size() + 1));
  }
  return suffixes;
}

/// For each boundary of the mesh, whether the list `names` has it or one of its groups.
inline std::vector<bool> selected_boundaries(const Options& names, const Mesh& mesh) {
  const std::vector<std::string> known = mesh.boundary_names();
  if (known.empty()) names.fail("this mesh has no boundaries.");
  if (names.size() == 0) names.fail("name at least one boundary: ", join(known, ", "), ".");
  std::vector<bool> is_selected(known.size());
  for (const Options item : names) {
    const std::string name = item.text();
    bool is_known = false;
    for (std::size_t b = 0; b < known.size(); ++b) {
      if (is_in_group(known[b], name)) is_selected[b] = is_known = true;
    }
    if (!is_known) {
      item.fail("there is no boundary \"", name, "\".", suggestion(name, groups_of(known)));
    }
  }
  return is_selected;
}

}  // namespace weald
