// A plugin's own matrix as an operator. <weald/abi/matrix.h> has the contracts.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <weald/abi/operator.h>

#include "space/assembly.hpp"
#include "space/vector.hpp"

namespace weald::engine {

/// Calls that compute are collective.
class SparseMatrix {
public:
  SparseMatrix(const World& world, const weald_rows& rows, int components, bool is_singular);

  Precision precision() const { return Precision::full; }
  int components() const { return components_; }
  bool is_singular() const { return is_singular_; }
  const SparseRows& rows() const { return rows_; }
  const Distribution& distribution() const { return *distribution_; }

  Vector vector() const { return Vector::bare(distribution_, precision(), components_); }
  void apply(const Vector& input, Vector& output, const weald_range_hooks* hooks) const;
  void diagonal(Vector& result) const;
  /// A prescribed node is a row like any other here.
  void constrain(Vector& /*vector*/) const {}

private:
  /// Which entries of the input travel. Made by the first product: most solvers only take the rows.
  struct Import {
    std::vector<std::int32_t> columns;  ///< of each entry, into `input`
    std::vector<double> input;          ///< the owned entries, then the others in ascending order
    std::vector<std::int64_t> exported;
    std::vector<double> outbox;
    std::vector<weald_message> sent, received;
  };

  void plan(Import& import) const;

  std::shared_ptr<const Distribution> distribution_;
  SparseRows rows_;
  int components_;
  bool is_singular_;
  mutable std::optional<Import> import_;
};

}  // namespace weald::engine
