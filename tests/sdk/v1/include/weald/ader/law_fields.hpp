// The fields of a conservation law: its conserved variables, its primitives, and `limited`.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <weald/ader/equations.hpp>
#include <weald/ader/scheme.hpp>

namespace weald::ader {

/// A limited element shows the means over its sub-cells. Its polynomial oscillates.
class LawFields {
public:
  [[gnu::cold]] LawFields(Scheme& scheme, const Equations& equations, bool has_limiter)
      : scheme_(scheme),
        equations_(equations),
        has_limiter_(has_limiter),
        cells_each_way_(2 * scheme.reference().degree + 1),
        lobatto_(gauss_lobatto(scheme.reference().n).points),
        published_(scheme.context().space()) {
    publish(equations.fields, false);
    publish(equations.primitives, true);
    published_.add_derived("limited", 1, [this](int e, double* values) {
      std::fill_n(values, scheme_.reference().nodes, cells_of(e) != nullptr ? 1 : 0);
    });
  }

private:
  struct Slice {
    bool is_primitive;
    int first;
    int count;
  };

  void publish(const std::vector<Quantity>& quantities, bool is_primitive) {
    int first = 0;
    for (const Quantity& quantity : quantities) {
      const Slice slice{is_primitive, first, quantity.components(equations_.dimension)};
      first += slice.count;
      if (std::count(names_.begin(), names_.end(), quantity.name) > 0) continue;
      names_.emplace_back(quantity.name);
      FieldDetails details;
      details.subcells = [this](int e) { return cells_of(e) != nullptr ? cells_each_way_ : 1; };
      details.sample = [this, slice](int e, const Grid& grid, double* values) {
        sample(slice, e, grid, values);
      };
      const auto at_nodes = [this, slice](int e, double* values) { show(slice, e, values); };
      if (is_primitive) {
        published_.add_derived(quantity.name, slice.count, at_nodes, details);
      } else {
        published_.add(quantity.name, slice.count, at_nodes, details);
      }
    }
  }

  const double* cells_of(int e) const { return has_limiter_ ? scheme_.records().tail(e) : nullptr; }

  /// The slice of what conserved_ holds.
  const double* values_of(const Slice& slice, int count) {
    if (!slice.is_primitive) return conserved_ + slice.first * count;
    equations_.to_primitive(count, conserved_, primitives_.reserve(equations_.variables * count));
    return primitives_ + slice.first * count;
  }

  void show(const Slice& slice, int e, double* values) {
    const int nodes = scheme_.reference().nodes;
    if (cells_of(e) != nullptr) {
      const Span<const double> points(lobatto_.data(), lobatto_.size());
      sample(slice, e, {points, points, points}, values);
    } else if (slice.is_primitive) {
      scheme_.show(e, 0, equations_.variables, conserved_.reserve(equations_.variables * nodes));
      std::copy_n(values_of(slice, nodes), slice.count * nodes, values);
    } else {
      scheme_.show(e, slice.first, slice.count, values);
    }
  }

  void sample(const Slice& slice, int e, const Grid& grid, double* values) {
    const int m = cells_each_way_;
    const int count = power(m, equations_.dimension);
    const int size = equations_.variables * count;
    std::copy_n(cells_of(e), size, conserved_.reserve(size));
    const double* cells = values_of(slice, count);
    const auto cell_at = [m](double place) {
      return std::clamp(static_cast<int>((place + 1) / 2 * m), 0, m - 1);
    };
    const std::size_t planes = equations_.dimension == 3 ? grid[2].size() : 1;
    for (int c = 0; c < slice.count; ++c, cells += count) {
      for (std::size_t k = 0; k < planes; ++k) {
        const int plane = equations_.dimension == 3 ? cell_at(grid[2][k]) : 0;
        for (const double y : grid[1]) {
          for (const double x : grid[0])
            *values++ = cells[cell_at(x) + m * (cell_at(y) + m * plane)];
        }
      }
    }
  }

  Scheme& scheme_;
  const Equations& equations_;
  bool has_limiter_;
  int cells_each_way_;
  std::vector<double> lobatto_;
  std::vector<std::string> names_;
  PublishedFields published_;
  Buffer conserved_, primitives_;
};

}  // namespace weald::ader
