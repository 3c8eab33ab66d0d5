// What refining, coarsening and a change of degree do to a state that has a limiter. Polynomials
// pass as the engine passes them. If one was limited, or the result could not be trusted, the means
// over the sub-cells pass instead: those are convex combinations, and so stay admissible.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <utility>
#include <vector>

#include <weald/ader/detector.hpp>
#include <weald/discontinuous.hpp>

namespace weald::ader {

/// A limited element's record: its sub-cells are the tail, and its one extra value is set if the
/// polynomial fitted to them had to be flattened.
inline void keep_subcells(Subcells& subcells, const double* cells, int cell_values, Terms jacobian,
                          Span<double> record, double* tail) {
  std::copy_n(cells, cell_values, tail);
  record[record.size() - 1] = subcells.fit(cells, jacobian, record.data()) ? 0 : 1;
}

class LimitedTransfer {
public:
  explicit LimitedTransfer(const Equations& equations)
      : equations_(equations), remainder_(equations.variables) {}

  /// As DiscontinuousState::Amend.
  [[gnu::cold]] void amend(const Generation& before, const Generation& after) {
    if (!from_ || from_->reference.degree != before.degree()) prepare(before, after);
    if (can_keep_polynomials(before, after)) return;
    const int size = equations_.variables * to_->grid.cells;
    std::vector<Buffer> cells(after.count());
    Subcells::Means shifts(equations_.variables);
    double volume = 0;
    for (int a = 0; a < after.count(); ++a) {
      gather(before, after.count(), a, cells[a].reserve(size + to_->grid.cells));
      const Terms jacobian = to_->jacobian(after, a);
      const double share = to_->subcells.volume_of(jacobian);
      const auto shortfall = to_->subcells.shortfall(after.record(a).data(), cells[a], jacobian);
      for (int c = 0; c < equations_.variables; ++c) shifts[c] += share * shortfall[c];
      volume += share;
    }
    // Curved sub-cells do not divide exactly.
    for (double& shift : shifts) shift /= volume;
    for (int a = 0; a < after.count(); ++a) {
      const Terms jacobian = to_->jacobian(after, a);
      Buffer shifted = cells[a];
      to_->subcells.shift(shifts, shifted);
      if (to_->subcells.make_admissible(jacobian, shifted)) {
        cells[a] = std::move(shifted);
      } else {
        const double share = to_->subcells.volume_of(jacobian);
        for (int c = 0; c < equations_.variables; ++c) remainder_[c] += share * shifts[c];
      }
      keep_subcells(to_->subcells, cells[a], size, jacobian, after.record(a), after.add_tail(a));
    }
  }

  /// The amounts that this rank's new elements could not take and stay admissible, since the last
  /// call.
  std::vector<double> take_remainder() {
    return std::exchange(remainder_, std::vector<double>(remainder_.size()));
  }

private:
  /// The tools of one degree.
  struct Tools {
    Tools(const Equations& equations, int degree)
        : reference(equations.dimension, degree),
          grid(reference),
          subcells(reference, grid, equations),
          detector(reference, grid, equations, subcells),
          determinants(reference.nodes) {}

    Terms jacobian(const Generation& generation, int element) {
      for (int i = 0; i < reference.nodes; ++i) {
        determinants[i] = generation.volumes(element)[i] / reference.weights[i];
      }
      return {determinants, reference.nodes, false};
    }

    Reference reference;
    SubcellGrid grid;
    Subcells subcells;
    Detector detector;
    Buffer determinants;
  };

  void prepare(const Generation& before, const Generation& after) {
    from_ = std::make_unique<Tools>(equations_, before.degree());
    to_ = std::make_unique<Tools>(equations_, after.degree());
    regrading_ = Sweep(overlap(from_->grid.m, to_->grid.m, 0, 1));
  }

  bool can_keep_polynomials(const Generation& before, const Generation& after) {
    for (int b = 0; b < before.count(); ++b) {
      if (before.tail(b) != nullptr) return false;
    }
    Ranges found(equations_.watched.size());
    for (int a = 0; a < after.count(); ++a) {
      const double* q = after.record(a).data();
      if (!to_->detector.admits(q, to_->jacobian(after, a), found.data())) return false;
    }
    if (before.count() == 1) return true;
    // Smooth children may have a jump between them.
    Ranges bounds(found.size());
    Ranges of_child(found.size());
    for (int b = 0; b < before.count(); ++b) {
      from_->detector.admits(before.record(b).data(), from_->jacobian(before, b), of_child.data());
      if (b == 0) bounds = of_child;
      widen(bounds, of_child.data());
    }
    return keeps_within(equations_, found.data(), bounds, data_slack);
  }

  /// The cells of element `a` of `after_count`, with room for one more variable.
  void gather(const Generation& before, int after_count, int a, double* cells) {
    const int variables = equations_.variables;
    const int old_count = from_->grid.cells;
    const int new_count = to_->grid.cells;
    double* amounts = amounts_.reserve((variables + 1) * std::max(old_count, new_count));
    std::fill_n(cells, (variables + 1) * new_count, 0.0);
    for (int b = 0; b < before.count(); ++b) {
      const Terms jacobian = from_->jacobian(before, b);
      if (before.tail(b) != nullptr) {
        std::copy_n(before.tail(b), variables * old_count, amounts);
      } else {
        from_->subcells.average(before.record(b).data(), jacobian, amounts);
      }
      const double* volumes = from_->subcells.volumes(jacobian).values;
      for (int k = 0; k < variables * old_count; ++k) amounts[k] *= volumes[k % old_count];
      std::copy_n(volumes, old_count, amounts + variables * old_count);
      Sweeps sweeps{};
      for (int d = 0; d < equations_.dimension; ++d) {
        sweeps[d] = after_count > 1      ? &to_->grid.face.to_half[a >> d & 1]
                    : before.count() > 1 ? &to_->grid.face.from_half[b >> d & 1]
                                         : &regrading_;
      }
      product_.apply(equations_.dimension, sweeps, variables + 1, amounts, amounts);
      for (int k = 0; k < (variables + 1) * new_count; ++k) cells[k] += amounts[k];
    }
    for (int k = 0; k < variables * new_count; ++k) {
      cells[k] /= cells[variables * new_count + k % new_count];
    }
  }

  const Equations& equations_;
  std::vector<double> remainder_;
  std::unique_ptr<Tools> from_, to_;
  Sweep regrading_;
  Buffer amounts_;
  Product product_;
};

}  // namespace weald::ader
