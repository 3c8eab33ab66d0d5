// MueLu's levels, behind an interface that keeps its slow headers in one source file.
#pragma once

#include <memory>

#include <weald/operator.hpp>
#include <weald/world.hpp>

#include "../../trilinos/parameters.hpp"

namespace muelu {

/// Settings that MueLu refuses throw std::logic_error.
class Hierarchy {
public:
  /// Collective. `rows` are this rank's part of a positive definite matrix. The same rows,
  /// partition and settings give the same bits.
  Hierarchy(weald::SparseRows rows, int components, const weald::World& world,
            const Teuchos::ParameterList& settings);
  Hierarchy(const Hierarchy&) = delete;
  Hierarchy& operator=(const Hierarchy&) = delete;
  ~Hierarchy();

  /// Sets up a small matrix on this rank alone, and in silence.
  static void try_out(Teuchos::ParameterList settings);

  /// Collective. One cycle from zero. Both arrays are [component][owned row].
  void cycle(const double* right_side, double* solution);

private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace muelu
