// The first state of a run: from the case's expressions, or with `initial: {from: FILE}` from the
// fields of another run, on any mesh.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <weald/formula.hpp>
#include <weald/plugin.hpp>
#include <weald/suggest.hpp>

namespace weald {

/// Make one while the first state is set: it caches what it has read. Sends no messages, so use it
/// inside World::together().
class StoredState {
public:
  /// Adds to the keys of `initial`.
  [[gnu::cold]] static void describe(Schema& initial) {
    initial
        .path("from",
              "A field file of another run, on any mesh that covers this one. It gives each field "
              "that has no value in the case.")
        .optional();
    initial.plugin("reader", "What reads that file, if it is not one of `hdf5`.", "reader")
        .optional();
  }

  /// Without `from`, it has no fields.
  [[gnu::cold]] StoredState(const Options& initial, const Context& context)
      : initial_(initial), context_(context) {
    if (!initial.has("from")) {
      if (initial.has("reader")) initial["reader"].fail("name the file to read with \"from\".");
      return;
    }
    reader_ = std::make_unique<Plugged>(
        initial.has("reader") ? initial["reader"] : initial["from"].parse_plugin("reader", ""),
        context);
    auto contents = detail::blank<weald_contents>();
    check(reader_->calls().open(reader_->self(), initial.text("from").c_str(), &contents));
    if (contents.dimension > context.mesh().dimension()) {
      fail("these fields are 3D, and the mesh is 2D. Name a file of a 2D run.");
    }
    names_.assign(contents.components, contents.components + contents.component_count);
  }

  bool exists() const { return reader_ != nullptr; }
  /// One such as "velocity_x".
  bool has(const std::string& component) const { return index_of(component) < names_.size(); }

  /// Refuses a file that has none of the `components` that the case leaves to it, and warns of
  /// those that it lacks.
  [[gnu::cold]] void expect(const std::vector<std::string>& components) const {
    if (!exists()) return;
    if (components.empty()) fail("the case gives every field itself. Remove those to be read.");
    std::vector<std::string> missing;
    for (const std::string& component : components) {
      if (!has(component)) missing.push_back(component);
    }
    if (missing.size() == components.size()) refuse_lack_of(join(missing, ", "));
    if (missing.empty()) return;
    context_.warn(concat(initial_["from"].where(), ": the file lacks ", join(missing, ", "),
                         ", which will start from zero."));
  }

  [[noreturn]] void refuse_lack_of(const std::string& names) const {
    fail("this file lacks ", names, ". It has ", join(names_, ", "),
         ". Name another, or give the value in the case.");
  }

  /// To the points of a sampler that is placed.
  void move_to(const Sampler& sampler) {
    if (!exists()) return;
    points_.resize(sampler.size());
    for (std::size_t q = 0; q < points_.size(); ++q) {
      for (int i = 0; i < 3; ++i) points_[q][i] = sampler.positions(i)[q];
    }
    std::size_t outside = 0;
    check(reader_->calls().locate(reader_->self(), points_.size(), points_[0].data(), &outside));
    if (outside < points_.size()) {
      fail("the mesh of this file does not reach ", text_of(outside),
           ". Name a file whose mesh covers this one.");
    }
  }

  /// A polynomial may overshoot, whereas the values at the nearest stored nodes are those of the
  /// run.
  void read(const std::string& component, double* values, bool is_nearest = false) const {
    check(reader_->calls().read(reader_->self(), index_of(component), is_nearest ? 1 : 0, values));
    for (std::size_t q = 0; q < points_.size(); ++q) {
      if (!std::isfinite(values[q])) fail("its ", component, " is not finite at ", text_of(q), ".");
    }
  }

  template <class... Parts>
  [[noreturn]] void fail(const Parts&... message) const {
    initial_["from"].fail(message...);
  }

  /// One of the points.
  std::string text_of(std::size_t point) const {
    return weald::text_of(points_[point], context_.mesh().dimension());
  }

private:
  using Plugged = detail::Nested<weald_reader_calls>;

  std::size_t index_of(const std::string& component) const {
    return std::find(names_.begin(), names_.end(), component) - names_.begin();
  }

  void check(weald_status status) const {
    if (status == WEALD_BAD_INPUT) fail(std::string(detail::api().host->error_message()));
    detail::check(status);
  }

  Options initial_;
  Context context_;
  std::unique_ptr<Plugged> reader_;
  std::vector<std::string> names_;
  std::vector<Point> points_;
};

/// The first state of some components, each from its expression in the case or else from the file.
class InitialState {
public:
  InitialState(const Options& initial, const Context& context)
      : initial_(initial), context_(context) {}

  /// `name` is that of the field's component. Without an `expression`, it defaults to zero.
  [[gnu::cold]] void add(const std::string& name, const std::optional<Options>& expression,
                         bool is_given) {
    components_.push_back({name, std::nullopt, is_given});
    if (expression) components_.back().formula.emplace(context_, expression->expression());
  }

  /// Call it after the last add(), so that a faulty file is refused before any work.
  [[gnu::cold]] void check() const {
    std::vector<std::string> left;
    for (const Component& component : components_) {
      if (!component.is_given) left.push_back(component.name);
    }
    context_.world().together([&] { open().expect(left); });
  }

  /// For evaluate().
  StoredState open() const { return {initial_, context_}; }

  /// Writes [component][point] of `count` components from `first` on. Sends no messages.
  [[gnu::cold]] void evaluate(StoredState& stored, Sampler& sampler, int first, int count,
                              double* values) {
    bool has_moved = false;
    for (int c = first; c < first + count; ++c, values += sampler.size()) {
      Component& component = components_[c];
      if (!component.is_given && stored.has(component.name)) {
        if (!std::exchange(has_moved, true)) stored.move_to(sampler);
        stored.read(component.name, values);
      } else if (component.formula) {
        component.formula->evaluate(sampler, 0, values);
      } else {
        std::fill_n(values, sampler.size(), 0.0);
      }
    }
  }

  /// Collective. Sets a vector to the components from `first` on.
  [[gnu::cold]] void assign(int first, int count, Vector& vector) {
    const Mesh mesh = context_.mesh();
    Sampler nodes = Sampler::of_nodes(mesh.dimension(), mesh.degree());
    std::optional<StoredState> stored;
    context_.world().together([&] { stored = open(); });
    context_.space().assign(vector, [&](int element, double* values) {
      mesh.place(nodes, element);
      evaluate(*stored, nodes, first, count, values);
    });
  }

private:
  struct Component {
    std::string name;
    std::optional<Formula> formula;
    bool is_given;
  };

  Options initial_;
  Context context_;
  std::vector<Component> components_;
};

}  // namespace weald
