// Written against the SDK, so that an expression means here what it does in an output.
#include "plugin/derived_fields.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include <weald/formula.hpp>

#include "case/formula.hpp"

namespace weald::engine {
namespace {

struct Derived {
  const Value* source;
  std::vector<std::string> names;  // of the field and its components
  weald::FieldReader reader;
  weald::Sampler nodes;
  std::vector<weald::Formula> components;

  bool uses(const Derived& other) const {
    return std::ranges::any_of(*source, [&](const Value& component) {
      return std::ranges::any_of(component.expression().variables(), [&](std::string name) {
        if (name.ends_with(')')) name = name.substr(3, name.size() - 4);
        return std::ranges::count(other.names, name) > 0;
      });
    });
  }

  int subcells(int element) const {
    int most = 1;
    for (const weald::Formula& component : components)
      most = std::max(most, component.subcells(element));
    return most;
  }

  void evaluate(const weald::Mesh& mesh, int element, weald::Sampler& points, double time,
                double* values) {
    if (std::ranges::any_of(components, &weald::Formula::uses_geometry))
      mesh.place(points, element);
    reader.move_to(element);
    for (weald::Formula& component : components) {
      component.evaluate(points, time, values, &reader);
      values += points.size();
    }
  }
};

std::vector<std::string> names_of(const weald::Field& field) {
  std::vector<std::string> names{field.name()};
  for (int c = 0; c < field.components(); ++c) names.push_back(field.component_name(c));
  return names;
}

/// Follows what `field` uses, depth first. `is_open` is true of those on the way to it.
void expect_no_circle(const Derived& field, const std::deque<Derived>& fields,
                      std::map<const Derived*, bool>& is_open) {
  if (!is_open.emplace(&field, true).second) return;
  for (const Derived& other : fields) {
    if (!field.uses(other)) continue;
    if (is_open.contains(&other) && is_open.at(&other)) {
      field.source->fail("it is defined in a circle, through ", in_quotes(other.names.front()),
                         ".");
    }
    expect_no_circle(other, fields, is_open);
  }
  is_open.at(&field) = false;
}

}  // namespace

struct DerivedFields::State {
  explicit State(Host& host) : context(host.handle()), published(context.space()) {}

  /// Refuses a name that is taken, of the field that was published last.
  void expect_new(const Derived& newest, const Case& source) const {
    const std::vector<weald::Field> all = context.fields();
    for (const std::string& name : newest.names) {
      const auto has_it = [&](const weald::Field& field) {
        return std::ranges::count(names_of(field), name) > 0;
      };
      if (source.defines(name) || std::ranges::count_if(all, has_it) > 1)
        refuse(*newest.source, name);
    }
  }

  [[noreturn]] static void refuse(const Value& source, const std::string& name) {
    source.fail(in_quotes(name), " already has a meaning in expressions. Rename this field.");
  }

  weald::Context context;
  weald::PublishedFields published;
  std::deque<Derived> fields;
};

DerivedFields::DerivedFields(Host& host, const Case& source, const Value* section) {
  if (section == nullptr) return;
  weald::detail::engine_api = &engine_api();
  state_ = std::make_unique<State>(host);
  const weald::Context& context = state_->context;
  const weald::Mesh mesh = context.mesh();
  for (std::size_t index = 0; index < section->size(); ++index) {
    const std::string& name = section->key(index);
    const Value& components = section->at(index);
    if (!is_name(name)) components.fail("name a field with letters, digits and _.");
    if (components.size() == 0) components.fail("give an expression for each component.");
    if (std::ranges::count(context.fields(), name, &weald::Field::name) > 0) {
      State::refuse(components, name);
    }
    Derived& field = state_->fields.emplace_back(
        Derived{&components,
                {},
                weald::FieldReader(context),
                weald::Sampler::of_nodes(mesh.dimension(), mesh.degree()),
                {}});
    weald::FieldDetails details;
    details.subcells = [&field](int element) { return field.subcells(element); };
    details.sample = [&host, &field, mesh](int element, const weald::Grid& grid, double* values) {
      weald::Sampler points = weald::Sampler::of_grid(mesh.dimension(), mesh.degree(), grid);
      field.evaluate(mesh, element, points, host.time(), values);
    };
    state_->published.add_derived(
        name, static_cast<int>(components.size()),
        [&host, &field, mesh](int element, double* values) {
          field.evaluate(mesh, element, field.nodes, host.time(), values);
        },
        std::move(details));
    field.names = names_of(context.fields().back());
    state_->expect_new(field, source);
  }
  std::map<const Derived*, bool> is_open;
  for (const Derived& field : state_->fields) expect_no_circle(field, state_->fields, is_open);
}

DerivedFields::~DerivedFields() = default;

void DerivedFields::bind() {
  if (!state_) return;
  for (Derived& field : state_->fields) {
    field.components =
        weald::Formula::each(state_->context, weald::Options(field.source->handle()));
    if (std::ranges::any_of(field.components, &weald::Formula::uses_normal)) {
      field.source->fail("a field fills the domain, but nx, ny and nz exist only on a boundary.");
    }
  }
}

}  // namespace weald::engine
