#include "space/helmholtz.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <weald/error.hpp>

#include "space/boundary_nodes.hpp"

namespace weald::engine {

Helmholtz::Level::Level(Space::Pointer on, std::shared_ptr<const HelmholtzForm> of)
    : space(std::move(on)), form(std::move(of)), fixed_nodes(nodes_on(*space, form->fixed)) {
  fixed_before.resize(space->stride() / RangeSchedule::block_size + 2);
  for (const std::int32_t node : fixed_nodes) ++fixed_before[node / RangeSchedule::block_size + 1];
  std::partial_sum(fixed_before.begin(), fixed_before.end(), fixed_before.begin());
  if (std::ranges::count(form->fixed, WEALD_SLIDING) == 0) return;
  if (form->components != space->dimension()) {
    throw Error(Fault::defect,
                "a plugin asked for a sliding boundary on a field that is no vector.");
  }
  sliding.emplace(*space, form->fixed, fixed_nodes);
}

Helmholtz::Helmholtz(Space::Pointer space, const weald_helmholtz& form) : shift_(form.shift) {
  auto coefficients = std::make_shared<const HelmholtzForm>(space->mesh(), form);
  level_ = std::make_shared<Level>(std::move(space), std::move(coefficients));
}

Helmholtz Helmholtz::coarsened(int degree, Precision precision) const {
  if (degree < 1 || degree > space().degree()) {
    throw Error(Fault::defect, "a plugin asked to coarsen degree ", space().degree(), " to ",
                degree, ".");
  }
  Helmholtz result = *this;
  result.precision_ = precision;
  if (degree < space().degree()) {
    result.level_ = std::make_shared<Level>(space().at_degree(degree), level_->form);
  }
  return result;
}

bool Helmholtz::is_singular() const {
  return !level_->form->is_held && (shift_ == 0 || !level_->form->has_reaction);
}

void Helmholtz::apply(const Vector& input, Vector& output, const weald_range_hooks* hooks) const {
  expect_operand(input);
  expect_operand(output);
  if (&input == &output) throw Error(Fault::defect, "a plugin applied an operator in place.");
  with_precision(precision_, [&]<class T>(T) {
    const weald_range_hooks given = hooks != nullptr ? *hooks : weald_range_hooks{};
    if (level_->sliding) {
      apply_sliding<T>(input, output, given);
    } else {
      apply<T>(input, output, given);
    }
  });
}

// Projecting on both sides keeps the operator symmetric. It ties the components together, so no
// range is ready before all are.
template <class T>
void Helmholtz::apply_sliding(const Vector& input, Vector& output,
                              const weald_range_hooks& hooks) const {
  const std::size_t entries = components() * space().stride();
  if (hooks.before != nullptr) hooks.before(hooks.user, 0, entries);
  level_->sliding->while_projected(const_cast<Vector&>(input).columns<T>(),
                                   [&] { apply<T>(input, output, {}); });
  level_->sliding->project(output.columns<T>());
  if (hooks.after != nullptr) hooks.after(hooks.user, 0, entries);
}

template <class T>
void Helmholtz::apply(const Vector& input, Vector& output, const weald_range_hooks& hooks) const {
  const Space& space = this->space();
  const std::span<T* const> columns = output.columns<T>();
  const std::vector<std::int32_t>& fixed = fixed_nodes();
  const auto open = [&](int c, std::span<const NodeRange> ranges) {
    const std::size_t offset = c * space.stride();
    for (const auto [first, last] : ranges) {
      if (hooks.before != nullptr) hooks.before(hooks.user, offset + first, offset + last);
      std::fill(columns[c] + first, columns[c] + last, T{0});
    }
  };
  const auto close = [&](int c, std::span<const NodeRange> ranges) {
    const std::size_t offset = c * space.stride();
    for (const auto [first, last] : ranges) {
      auto node = fixed.begin() + level_->fixed_before[first / RangeSchedule::block_size];
      for (; node != fixed.end() && *node < last; ++node) columns[c][*node] = 0;
      if (hooks.after != nullptr) hooks.after(hooks.user, offset + first, offset + last);
    }
  };

  HelmholtzElements<T>& elements = this->elements<T>();
  const auto [flops, bytes, is_single] = elements.work();
  const Effort::Kernel kernel(space.world().effort(), elements.name(),
                              {components() * flops, components() * bytes, is_single});
  space.overlap(columns, components(), [&](int c, int batch) {
    open(c, space.schedule().before(batch));
    for_groups<Pack<T>>(space.batches(), batch, [&](const Group& group) {
      space.gather(group, input.column<T>(c), elements.input());
      elements.apply(group, static_cast<T>(shift_));
      space.scatter_add(group, elements.output(), columns[c]);
    });
    close(c, space.schedule().after(batch));
  });
  for (int c = 0; c < components(); ++c) close(c, space.schedule().after(space.batches().size()));
}

void Helmholtz::diagonal(Vector& result) const {
  expect_operand(result);
  result.set_zero();
  with_precision(precision_, [&]<class T>(T) {
    const std::span<T* const> columns = result.columns<T>();
    std::vector<Pack<T>> values(space().nodes_per_element());
    space().overlap(columns.first(1), 1, [&](int, int batch) {
      for_groups<Pack<T>>(space().batches(), batch, [&](const Group& group) {
        elements<T>().diagonal(group, static_cast<T>(shift_), values.data());
        space().map().scatter_add(group, values.data(), columns[0]);
      });
    });
    for (T* column : columns.subspan(1)) std::copy_n(columns[0], space().nodes(), column);
  });
  set_fixed(result, 1);
}

void Helmholtz::constrain(Vector& vector) const {
  set_fixed(vector, 0);
  if (!level_->sliding) return;
  with_precision(vector.precision(),
                 [&]<class T>(T) { level_->sliding->project(vector.columns<T>()); });
}

void Helmholtz::set_fixed(Vector& vector, double value) const {
  vector.expect(space(), vector.precision(), components());
  with_precision(vector.precision(), [&]<class T>(T) {
    for (T* column : vector.columns<T>()) {
      for (const std::int32_t node : fixed_nodes()) column[node] = static_cast<T>(value);
    }
  });
}

}  // namespace weald::engine
