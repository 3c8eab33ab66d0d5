#include "condensed_system.hpp"

#include <algorithm>
#include <utility>

#include "smoothing/separable_model.hpp"

namespace low_energy {

using weald::HangingNodes;
using weald::Vector;
using Place = ModalElement::Place;
using Link = ModalElement::Link;

CondensedSystem::CondensedSystem(const weald::Operator& op)
    : op_(op),
      loop_(op),
      element_(op.context().mesh().dimension(), op.degree()),
      groups_(loop_.group_count()),
      tables_(groups_.size() * element_.table_size()),
      copy_(element_.size()),
      is_interior_(op.vector()),
      sum_(op.vector()),
      spliced_(op.vector()) {
  const int dimension = op.context().mesh().dimension();
  const weald::Rule rule = weald::gauss_lobatto(op.degree() + 1);
  loop_.run(nullptr, nullptr, HangingNodes::zero,
            [&](const Group& group) { describe(group, dimension, rule); });
  weigh();
  mark_interiors();
}

void CondensedSystem::describe(const Group& group, int dimension, const weald::Rule& rule) {
  const smoothing::SeparableModel<Real> model(group, dimension, rule);
  Elements& elements = groups_[group.index()];
  elements.box = {model.mean_stiffness, model.mass};
  elements.scale = model.scale;
  element_.tabulate(elements.box,
                    &tables_[static_cast<std::size_t>(group.index()) * element_.table_size()]);
  for (int entity = 0; entity < weald::power(3, dimension); ++entity) {
    Real weight = 1 / element_.end_weight();
    for (int d = 0; d < dimension; ++d) {
      const int digit = entity / weald::power(3, d) % 3;
      if (digit == 1) continue;
      elements.transfer[entity] += model.transfer[2 * d + digit / 2];
      weight *= element_.end_weight();
    }
    elements.transfer[entity] *= weight;
  }
}

/// Calls `visit(elements, place, share)` with each element's share of the scales summed there.
template <class Visit>
void CondensedSystem::with_summed_scales(HangingNodes hanging, Visit visit) {
  loop_.run(nullptr, &sum_, hanging, [&](const Group& group) {
    std::fill_n(group.values(), element_.size(), groups_[group.index()].scale);
  });
  loop_.run(&sum_, nullptr, hanging, [&](const Group& group) {
    Elements& elements = groups_[group.index()];
    for (const Place& place : element_.surface()) {
      const Values sum = group.values()[place.node];
      visit(elements, place, sum > 0 ? elements.scale / sum : Values{});
    }
  });
}

// What hangs belongs to the coarse side, whose blocks are stiffer by what the fine side adds.
void CondensedSystem::weigh() {
  with_summed_scales(HangingNodes::zero, [](Elements& elements, const Place& place, Values share) {
    elements.extension[place.entity] = share;
  });
  with_summed_scales(HangingNodes::coarse,
                     [](Elements& elements, const Place& place, Values share) {
                       elements.inverse[place.entity] = share * elements.extension[place.entity];
                     });
  // A boundary with a strong transfer is nearly held, so functions should not spread onto it.
  loop_.run(nullptr, nullptr, HangingNodes::zero, [&](const Group& group) {
    Elements& elements = groups_[group.index()];
    ByEntity softest{};
    for (const Place& place : element_.surface()) {
      softest[place.entity] = weald::lane_max(softest[place.entity], table_of(group)[place.block]);
    }
    for (int entity = 0; entity < most_entities; ++entity) {
      elements.extension[entity] /= 1 + elements.transfer[entity] * softest[entity];
    }
  });
}

void CondensedSystem::mark_interiors() {
  loop_.run(nullptr, &is_interior_, HangingNodes::zero, [&](const Group& group) {
    std::fill_n(group.values(), element_.size(), Values{} + 1);
    for (const Place& place : element_.surface()) group.values()[place.node] = Values{};
  });
}

void CondensedSystem::splice(const Vector& inside, const Vector& outside, Vector& result) {
  using weald::load;
  const auto is_interior = is_interior_.read<Real>();
  const auto inner = inside.read<Real>();
  const auto outer = outside.read<Real>();
  const auto values = result.write<Real>();
  for (std::size_t i = 0; i < values.size(); i += weald::lanes_of<Values>) {
    weald::store(&values[i], load<Values>(&is_interior[i]) != 0 ? load<Values>(&inner[i])
                                                                : load<Values>(&outer[i]));
  }
}

void CondensedSystem::condense(const Vector& residual, Vector& condensed) {
  loop_.run(&residual, &sum_, HangingNodes::interpolated, [&](const Group& group) {
    element_.change_interior(ModalElement::residual_to_modes, group.values());
    element_.eliminate_interior(groups_[group.index()].box, group.values());
    element_.change_surface(ModalElement::residual_to_nodes, group.values());
  });
  condensed.assign({1.0 * residual, 1.0 * sum_});
  splice(sum_, condensed, condensed);
  op_.constrain(condensed);
}

void CondensedSystem::solve_blocks(Vector& condensed, Vector& solution) {
  loop_.run(&condensed, &sum_, HangingNodes::zero,
            [&](const Group& group) { collect_on_wirebasket(group); });
  condensed.add(1, sum_);
  op_.constrain(condensed);
  loop_.run(&condensed, &solution, HangingNodes::zero,
            [&](const Group& group) { divide_by_energies(group); });
  op_.constrain(solution);
  loop_.run(&solution, &sum_, HangingNodes::zero,
            [&](const Group& group) { extend_from_wirebasket(group); });
  solution.add(1, sum_);
  op_.constrain(solution);
}

void CondensedSystem::fill_interiors(const Vector& residual, Vector& solution) {
  splice(residual, solution, spliced_);
  loop_.run(&spliced_, &sum_, HangingNodes::interpolated, [&](const Group& group) {
    element_.change_surface(ModalElement::solution_to_modes, group.values());
    element_.change_interior(ModalElement::residual_to_modes, group.values());
    element_.solve_interior(groups_[group.index()].box, group.values());
    element_.change_interior(ModalElement::solution_to_nodes, group.values());
  });
  splice(sum_, solution, solution);
}

// The transpose of extend_from_wirebasket().
void CondensedSystem::collect_on_wirebasket(const Group& group) {
  const Elements& elements = groups_[group.index()];
  const Values* table = table_of(group);
  Values* values = group.values();
  element_.change_surface(ModalElement::residual_to_modes, values);
  for (const Place& place : element_.surface()) {
    copy_[place.node] =
        elements.extension[place.entity] * std::exchange(values[place.node], Values{});
  }
  for (const Link& link : element_.links()) {
    values[link.from] += link.sign * table[link.entry] * copy_[link.to];
  }
  element_.change_surface(ModalElement::residual_to_nodes, values);
}

void CondensedSystem::divide_by_energies(const Group& group) const {
  const Elements& elements = groups_[group.index()];
  const Values* table = table_of(group);
  Values* values = group.values();
  element_.change_surface(ModalElement::residual_to_modes, values);
  for (const Place& place : element_.surface()) {
    const Values inverse = table[place.block];
    values[place.node] *=
        elements.inverse[place.entity] * inverse / (1 + elements.transfer[place.entity] * inverse);
  }
  element_.change_surface(ModalElement::solution_to_nodes, values);
}

void CondensedSystem::extend_from_wirebasket(const Group& group) {
  const Elements& elements = groups_[group.index()];
  const Values* table = table_of(group);
  Values* values = group.values();
  element_.change_surface(ModalElement::solution_to_modes, values);
  for (const Place& place : element_.surface()) {
    copy_[place.node] = std::exchange(values[place.node], Values{});
  }
  for (const Link& link : element_.links()) {
    values[link.to] += link.sign * table[link.entry] * copy_[link.from];
  }
  for (const Place& place : element_.surface())
    values[place.node] *= elements.extension[place.entity];
  element_.change_surface(ModalElement::solution_to_nodes, values);
}

}  // namespace low_energy
