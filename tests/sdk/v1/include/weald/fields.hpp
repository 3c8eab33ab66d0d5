// The quantities that a physics shows to outputs and indicators.
#pragma once

#include <functional>
#include <list>
#include <string>
#include <utility>
#include <vector>

#include <weald/detail/host.hpp>
#include <weald/sampler.hpp>
#include <weald/space.hpp>

namespace weald {

class Field {
public:
  explicit Field(const weald_field& field) : field_(&field) {}

  std::string name() const { return field_->name; }
  int components() const { return field_->components; }
  bool is_derived() const { return field_->is_derived != 0; }
  bool operator==(const Field& other) const { return field_ == other.field_; }

  /// `velocity_x`, `velocity_y`, ...; a field of one component has just its own name.
  std::string component_name(int component) const {
    if (field_->suffixes != nullptr) return concat(name(), '_', field_->suffixes[component]);
    if (components() == 1) return name();
    return components() <= 3 ? concat(name(), '_', "xyz"[component])
                             : concat(name(), '_', component);
  }

  /// Writes [component][node]. Sends no messages.
  void values(int element, double* values) const {
    detail::check(field_->values(field_->user, element, values));
  }

  /// The equal parts along each direction of an element within which the field is smooth. With
  /// one, it is the polynomial through values(). A limiter leaves more.
  int subcells(int element) const {
    const weald_subcells* parts = field_->subcells;
    std::int32_t count = 1;
    if (parts != nullptr) detail::check(parts->count(parts->user, element, &count));
    return count;
  }

  /// Writes [component][point], in an element of several sub-cells. See FieldReader::sample().
  void sample(int element, const Grid& grid, double* values) const {
    const weald_grid places{sizeof places,
                            {grid[0].size(), grid[1].size(), grid[2].size()},
                            {grid[0].data(), grid[1].data(), grid[2].data()}};
    detail::check(field_->subcells->sample(field_->subcells->user, element, &places, values));
  }

private:
  const weald_field* field_;
};

/// What only some fields have.
struct FieldDetails {
  /// Of the components' names, such as "xx", in place of x, y and z.
  std::vector<std::string> suffixes;
  /// For a field that in some elements is no polynomial: see Field. There, its values at the nodes
  /// are samples too.
  std::function<int(int element)> subcells;
  std::function<void(int element, const Grid& grid, double* values)> sample;
};

/// The fields that one plugin publishes, in its constructor. It lives as long as the plugin.
class PublishedFields {
public:
  using Values = std::function<void(int element, double* values)>;

  explicit PublishedFields(const Space& space) : space_(space) {}

  /// Shows a vector of the state.
  void add(const std::string& name, int components, const Vector& vector) {
    add(name, components, [space = space_, handle = vector.handle()](int e, double* values) {
      space.gather(Vector::borrow(handle), e, values);
    });
  }

  /// Shows a part of the solution that is not simply one vector.
  void add(const std::string& name, int components, Values values, FieldDetails details = {}) {
    add(name, components, false, std::move(values), std::move(details));
  }

  /// Shows what is computed from the state, only when someone reads it.
  void add_derived(const std::string& name, int components, Values values,
                   FieldDetails details = {}) {
    add(name, components, true, std::move(values), std::move(details));
  }

private:
  struct Source {
    Values values;
    FieldDetails details;
    std::vector<const char*> suffixes;
    weald_subcells subcells;
  };

  static weald_subcells subcells_of(FieldDetails& details) {
    return {sizeof(weald_subcells),
            [](void* user, std::int32_t element, std::int32_t* count) {
              return detail::guard(
                  [&] { *count = static_cast<FieldDetails*>(user)->subcells(element); });
            },
            [](void* user, std::int32_t element, const weald_grid* places, double* values) {
              Grid grid;
              for (int d = 0; d < 3; ++d) grid[d] = {places->places[d], places->counts[d]};
              return detail::guard(
                  [&] { static_cast<FieldDetails*>(user)->sample(element, grid, values); });
            },
            &details};
  }

  void add(const std::string& name, int components, bool is_derived, Values values,
           FieldDetails details) {
    if (!details.suffixes.empty() && static_cast<int>(details.suffixes.size()) != components) {
      throw Error(Fault::defect, "the field \"", name, "\" needs one suffix for each component.");
    }
    Source& source = sources_.emplace_back(Source{std::move(values), std::move(details), {}, {}});
    for (const std::string& suffix : source.details.suffixes)
      source.suffixes.push_back(suffix.c_str());
    source.subcells = subcells_of(source.details);
    const weald_field field{sizeof field,
                            name.c_str(),
                            components,
                            is_derived ? 1 : 0,
                            detail::call_back<Values, std::int32_t, double*>,
                            &source.values,
                            source.suffixes.empty() ? nullptr : source.suffixes.data(),
                            source.details.subcells ? &source.subcells : nullptr};
    detail::check(detail::api().state->add_field(space_.handle(), &field));
  }

  Space space_;
  std::list<Source> sources_;
};

}  // namespace weald
