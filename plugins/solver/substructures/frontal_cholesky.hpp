// A multifrontal Cholesky factorisation (Duff and Reid 1983) of a sum of dense matrices, such as
// those of elements. They come in the order of a space-filling curve, and cutting that curve again
// and again is a nested dissection. Its first step condenses each element's interior.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include <weald/span.hpp>

#include "front.hpp"

namespace substructures {

/// The unknowns of each dense matrix. One may appear twice, and a negative one is left out.
struct Cliques {
  std::vector<std::size_t> starts{0};
  std::vector<std::int32_t> unknowns;

  int count() const { return static_cast<int>(starts.size()) - 1; }
  weald::Span<const std::int32_t> operator[](int clique) const {
    return {unknowns.data() + starts[clique], starts[clique + 1] - starts[clique]};
  }
  /// Makes a clique of the unknowns that were appended since the last.
  void close() { starts.push_back(unknowns.size()); }
};

class FrontalCholesky {
public:
  /// Plans the elimination of all but the last `kept` unknowns. Each must be in some clique.
  FrontalCholesky(Cliques cliques, int unknowns, int kept);

  /// Where condense() and extend() have an unknown. The kept ones stay where they are.
  std::int32_t place(int unknown) const { return places_[unknown]; }
  /// What the factor will take, and roughly what more it needs while it is computed.
  double bytes() const;
  double working_bytes() const;

  /// Takes the next clique's matrix, and eliminates what that completes.
  void add(const double* matrix);
  bool is_complete() const { return open_step_ == steps_.size(); }
  /// Once, when it is complete: the lower triangle of the kept unknowns' Schur complement.
  Square take_complement();

  /// As those of Front. With nothing kept, one after the other solves the system.
  void condense(double* values) const;
  void extend(double* values) const;

private:
  /// Eliminates the places from `first` to `last`, from some cliques or from two earlier steps.
  struct Step {
    int first, last;
    int end_clique;
    bool is_leaf;
    std::vector<std::int32_t> rest;  // the later places that they touch, sorted
    Front front;

    int pivots() const { return last - first; }
    int size() const { return pivots() + static_cast<int>(rest.size()); }
  };
  class Dissection;

  void find_rests();
  void open_step();
  void close_step();

  Cliques cliques_;
  std::vector<std::int32_t> places_;
  std::vector<Step> steps_;  // each after those that it depends on
  mutable std::vector<double> work_;

  // While it is computed:
  std::size_t open_step_ = 0;
  int next_clique_ = 0;
  Square open_matrix_;
  std::vector<std::int32_t> rows_;                           // of each place in the open matrix
  std::vector<std::pair<const Step*, Square>> complements_;  // that wait for a later step
};

}  // namespace substructures
