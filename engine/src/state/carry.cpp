#include "state/carry.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include <weald/tensor.hpp>

#include "mesh/lineage.hpp"
#include "space/element_access.hpp"
#include "state/discontinuous.hpp"

namespace weald::engine {
namespace {

/// Makes the records of adapted elements from those of the old ones.
class Descent {
public:
  using Source = std::function<void(int element, double* record)>;

  Descent(const Mesh& old, const Forest& adapted)
      : dimension_(old.dimension()),
        nodes_(old.nodes_per_element()),
        origins_(lineage(dimension_, old.forest().leaves(), adapted.leaves())),
        to_child_(interpolation_to_halves(old.degree())),
        to_parent_{from_half(old.degree(), 0), from_half(old.degree(), 1)},
        part_(nodes_) {}

  std::vector<double> records(std::size_t width, Transfer transfer, const Source& source) {
    const int family_size = 1 << dimension_;
    std::vector<double> result(origins_.size() * width);
    std::vector<double> old(width);
    double* record = result.data();
    for (const Origin& origin : origins_) {
      if (origin.change == Mark::keep) {
        source(origin.element, record);
      } else if (origin.change == Mark::refine) {
        source(origin.element, old.data());
        add(to_child_, origin.child, transfer, 1.0 / family_size, old, record);
      } else {
        for (int child = 0; child < family_size; ++child) {
          source(origin.element + child, old.data());
          add(to_parent_, child, transfer, 1, old, record);
        }
      }
      record += width;
    }
    return result;
  }

private:
  /// From one half's nodes to the parent's that lie in it. The middle belongs to the lower half.
  static Matrix from_half(int degree, int half) {
    const std::vector<double> nodes = gauss_lobatto(degree + 1).points;
    std::vector<double> points = nodes;
    for (double& point : points) point = 2 * point + (half == 0 ? 1 : -1);
    Matrix matrix = interpolation(nodes, points);
    for (int i = 0; i <= degree; ++i) {
      for (int j = 0; j <= degree && (nodes[i] > 0) != (half == 1); ++j) matrix(i, j) = 0;
    }
    return matrix;
  }

  void add(const std::array<Matrix, 2>& halves, int child, Transfer transfer, double share,
           const std::vector<double>& old, double* record) {
    if (transfer == Transfer::conserve) {
      for (std::size_t i = 0; i < old.size(); ++i) record[i] += share * old[i];
      return;
    }
    const std::array matrices{&halves[child & 1], &halves[child >> 1 & 1], &halves[child >> 2]};
    for (std::size_t first = 0; first < old.size(); first += nodes_) {
      product_.apply(dimension_, matrices, 0, &old[first], part_.data());
      for (std::size_t i = 0; i < nodes_; ++i) record[first + i] += part_[i];
    }
  }

  int dimension_;
  std::size_t nodes_;
  std::vector<Origin> origins_;
  std::array<Matrix, 2> to_child_, to_parent_;
  std::vector<double> part_;
  TensorProduct product_;
};

}  // namespace

void carry_balanced(Registry& state, const Space::Pointer& target) {
  const Mesh& old = state.space()->mesh();
  const auto move = [&](std::vector<double> records, std::size_t width) {
    return redistribute(old.world(), old.forest().cuts(), target->mesh().forest().cuts(),
                        std::move(records), width);
  };
  for (VectorItem& item : state.vectors) {
    const std::size_t width = item.count * old.nodes_per_element();
    std::vector<double> records(old.element_count() * width);
    for (int e = 0; e < old.element_count(); ++e) {
      gather_unresolved(item.values, e, &records[e * width]);
    }
    records = move(std::move(records), width);
    item.values = Vector(target, Precision::full, item.values.components());
    for (int e = 0; e < target->mesh().element_count(); ++e) {
      store_unresolved(item.values, e, &records[e * width]);
    }
  }
  for (BlockItem& item : state.blocks) {
    item.values = move(std::move(item.values), item.count);
    item.tails.redistribute(old.world(), old.forest().cuts(), target->mesh().forest().cuts());
  }
  state.set_space(target);
}

void carry_adapted(Registry& state, const Forest& adapted, const Space::Pointer& target) {
  const Mesh& old = state.space()->mesh();
  Descent descent(old, adapted);
  const auto carry = [&](std::size_t width, Transfer transfer, const Descent::Source& source) {
    return redistribute(old.world(), adapted.cuts(), target->mesh().forest().cuts(),
                        descent.records(width, transfer, source), width);
  };
  for (VectorItem& item : state.vectors) {
    Vector carried(target, Precision::full, item.values.components());
    if (item.transfer != Transfer::reset) {
      const std::size_t width = item.count * old.nodes_per_element();
      const std::vector<double> records = carry(
          width, item.transfer, [&](int e, double* record) { gather(item.values, e, record); });
      assign(carried,
             [&](int e, double* values) { std::copy_n(&records[e * width], width, values); });
    }
    item.values = std::move(carried);
  }
  for (BlockItem& item : state.blocks) {
    if (item.is_discontinuous()) {
      carry_discontinuous(item, old, adapted, target->mesh());
      continue;
    }
    if (item.transfer == Transfer::reset) {
      item.values.assign(target->mesh().element_count() * item.count, 0);
      continue;
    }
    item.values = carry(item.count, item.transfer, [&](int e, double* record) {
      std::copy_n(&item.values[e * item.count], item.count, record);
    });
  }
  for (ArrayItem& item : state.scalars) {
    if (item.transfer == Transfer::reset) std::ranges::fill(item.values, 0);
  }
  state.set_space(target);
}

}  // namespace weald::engine
