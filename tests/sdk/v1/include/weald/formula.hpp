// Expressions of the case and fields of the run, evaluated at a sampler's points.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <weald/context.hpp>
#include <weald/expression.hpp>
#include <weald/options.hpp>
#include <weald/sampler.hpp>
#include <weald/suggest.hpp>

namespace weald {

/// A whole field such as `velocity`, or one of its components such as `velocity_x`.
class FieldChoice {
public:
  /// `source` is the option or the expression to blame if there is no such name.
  template <class Source>
  FieldChoice(const Context& context, const std::string& name, const Source& source)
      : FieldChoice(find(context, name, source), name) {}

  explicit FieldChoice(const Field& field) : FieldChoice(field, field.name()) {}

  const Field& field() const { return field_; }
  const std::string& name() const { return name_; }
  /// The chosen components are first(), ... of the field's.
  int first() const { return first_; }
  int components() const { return components_; }
  std::string component_name(int index) const { return field_.component_name(first_ + index); }

private:
  FieldChoice(const Field& field, std::string name)
      : field_(field), name_(std::move(name)), components_(field.components()) {
    if (name_ == field.name()) return;
    while (field.component_name(first_) != name_) ++first_;
    components_ = 1;
  }

  template <class Source>
  static Field find(const Context& context, const std::string& name, const Source& source) {
    std::vector<std::string> known;
    for (const Field& field : context.fields()) {
      known.push_back(field.name());
      for (int c = 0; c < field.components() && field.components() > 1; ++c) {
        known.push_back(field.component_name(c));
      }
      if (std::find(known.begin(), known.end(), name) != known.end()) return field;
    }
    source.fail("there is no field \"", name, "\".", suggestion(name, known));
  }

  Field field_;
  std::string name_;
  int first_ = 0;
  int components_;
};

/// Reads fields in one element at a time, each at most once.
class FieldReader {
public:
  explicit FieldReader(const Context& context) : nodes_(context.mesh().nodes_per_element()) {}

  /// Also call this when the fields may have changed.
  void move_to(int element) {
    element_ = element;
    for (Cached& cached : cache_) cached.is_current = false;
  }

  /// [chosen component][node], valid until the next move.
  const double* values(const FieldChoice& choice) {
    auto cached = std::find_if(cache_.begin(), cache_.end(),
                               [&](const Cached& it) { return it.field == choice.field(); });
    if (cached == cache_.end()) {
      const std::size_t count = nodes_ * choice.field().components();
      cached = cache_.insert(cached, {choice.field(), std::vector<double>(count), false});
    }
    if (!cached->is_current) cached->field.values(element_, cached->values.data());
    cached->is_current = true;
    return &cached->values[choice.first() * nodes_];
  }

  /// As Field::subcells(). If there are several, values() are samples, and not to be interpolated.
  int subcells(const FieldChoice& choice) const { return choice.field().subcells(element_); }

  /// [chosen component][point] in an element of several sub-cells, valid until the next call.
  const double* subcell_values(const FieldChoice& choice, const Grid& grid) {
    const std::size_t points = grid[0].size() * grid[1].size() * grid[2].size();
    samples_.resize(points * choice.field().components());
    choice.field().sample(element_, grid, samples_.data());
    return &samples_[choice.first() * points];
  }

  /// Writes [chosen component][point], in any element. The sampler need not be placed.
  void sample(const FieldChoice& choice, Sampler& sampler, double* output) {
    const std::size_t points = sampler.size();
    if (subcells(choice) > 1) {
      std::copy_n(subcell_values(choice, sampler.grid()), points * choice.components(), output);
      return;
    }
    const double* nodal = values(choice);
    for (int c = 0; c < choice.components(); ++c) {
      sampler.interpolate(nodal + c * nodes_, output + c * points);
    }
  }

private:
  struct Cached {
    Field field;
    std::vector<double> values;
    bool is_current;
  };

  std::size_t nodes_;
  int element_ = 0;
  std::vector<Cached> cache_;
  std::vector<double> samples_;
};

/// An expression whose names are bound: to x, y, z, to the normal, and to fields and their
/// derivatives. What jumps at a face takes each element's own side.
class Formula {
public:
  /// Refuses a name that is none of those.
  Formula(const Context& context, Expression expression) : expression_(std::move(expression)) {
    for (const std::string& name : expression_.variables()) inputs_.push_back(bind(context, name));
    pointers_.resize(inputs_.size());
  }

  static std::vector<Formula> each(const Context& context, const Options& list) {
    std::vector<Formula> formulas;
    formulas.reserve(list.size());
    for (const Options item : list) formulas.emplace_back(context, item.expression());
    return formulas;
  }

  const Expression& expression() const { return expression_; }
  bool is_zero() const { return expression_.is_constant() && expression_.constant() == 0; }
  bool uses_normal() const {
    return std::any_of(inputs_.begin(), inputs_.end(),
                       [](const Input& input) { return input.role == Role::normal; });
  }
  bool uses_fields() const {
    return std::any_of(inputs_.begin(), inputs_.end(),
                       [](const Input& input) { return !input.field.empty(); });
  }
  /// If not, its sampler need not be placed in the element.
  bool uses_geometry() const {
    return std::any_of(inputs_.begin(), inputs_.end(),
                       [](const Input& input) { return input.role != Role::value; });
  }

  /// The most sub-cells that one of its fields has in an element.
  int subcells(int element) const {
    int most = 1;
    for (const Input& input : inputs_) {
      if (!input.field.empty()) most = std::max(most, input.field[0].field().subcells(element));
    }
    return most;
  }

  /// At the sampler's points. An expression of fields needs a reader that is in the same element.
  void evaluate(Sampler& sampler, double time, double* output, FieldReader* fields = nullptr) {
    const std::size_t count = sampler.size();
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      Input& input = inputs_[k];
      input.buffer.resize(3 * count);
      pointers_[k] = input.buffer.data();
      if (input.role == Role::position) {
        sampler.inner_positions(input.axis, input.buffer.data());
      } else if (input.role == Role::normal) {
        pointers_[k] = sampler.normals(input.axis);
      } else if (fields == nullptr) {
        expression_.fail("fields cannot be used here.");
      } else if (input.role == Role::value) {
        fields->sample(input.field[0], sampler, input.buffer.data());
      } else {
        sampler.gradient(fields->values(input.field[0]), input.buffer.data());
        pointers_[k] += input.axis * count;
      }
    }
    expression_.evaluate(count, pointers_.data(), time, output);
    if (std::any_of(output, output + count, [](double value) { return std::abs(value) > 1e6; })) {
      expect_no_pole(sampler, time);
    }
  }

  /// At nodes of the boundary.
  void evaluate(const std::vector<BoundaryNode>& nodes, double time, double* output) {
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      Input& input = inputs_[k];
      if (!input.field.empty()) expression_.fail("fields cannot be used here.");
      input.buffer.resize(nodes.size());
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        input.buffer[i] =
            (input.role == Role::position ? nodes[i].position : nodes[i].normal)[input.axis];
      }
      pointers_[k] = input.buffer.data();
    }
    expression_.evaluate(nodes.size(), pointers_.data(), time, output);
  }

private:
  enum class Role { position, normal, value, derivative };

  struct Input {
    Role role;
    int axis;
    std::vector<FieldChoice> field;  // one, or none
    std::vector<double> buffer;
  };

  /// The inner positions just miss a pole on a face, and would make it a huge number.
  void expect_no_pole(const Sampler& sampler, double time) {
    for (std::size_t k = 0; k < inputs_.size(); ++k) {
      if (inputs_[k].role == Role::position) pointers_[k] = sampler.positions(inputs_[k].axis);
    }
    std::vector<double> values(sampler.size());
    expression_.evaluate(values.size(), pointers_.data(), time, values.data());
  }

  Input bind(const Context& context, const std::string& name) const {
    for (int axis = 0; axis < 3; ++axis) {
      const char letter = "xyz"[axis];
      if (name == concat(letter)) return {Role::position, axis, {}, {}};
      if (name == concat('n', letter)) return {Role::normal, axis, {}, {}};
      if (name.rfind(concat('d', letter, '('), 0) == 0) {
        if (axis >= context.mesh().dimension()) expression_.fail("a 2D mesh has no dz().");
        return {Role::derivative, axis, {scalar(context, name.substr(3, name.size() - 4))}, {}};
      }
    }
    return {Role::value, 0, {scalar(context, name)}, {}};
  }

  FieldChoice scalar(const Context& context, const std::string& name) const {
    FieldChoice choice(context, name, expression_);
    if (choice.components() > 1) {
      expression_.fail("\"", name, "\" has several components. Name one, such as \"",
                       choice.component_name(0), "\".");
    }
    return choice;
  }

  Expression expression_;
  std::vector<Input> inputs_;
  std::vector<const double*> pointers_;
};

}  // namespace weald
