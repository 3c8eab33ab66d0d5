#include "mean_basis.hpp"

namespace substructures {

void MeanBasis::add_dual(int constraint, double weight) {
  duals_.push_back({constraint, weight});
  totals_[constraint] += weight;
}

void MeanBasis::apply(double* values) const {
  double* const means = values + duals();
  for (int i = 0; i < duals(); ++i) values[i] += means[duals_[i].constraint];
  for (int c = 0; c < primals(); ++c) means[c] *= totals_[c];
  for (int i = 0; i < duals(); ++i) means[duals_[i].constraint] -= duals_[i].weight * values[i];
}

void MeanBasis::apply_transposed(double* values) const {
  double* const means = values + duals();
  for (int i = 0; i < duals(); ++i) values[i] -= duals_[i].weight * means[duals_[i].constraint];
  for (int c = 0; c < primals(); ++c) means[c] *= totals_[c];
  for (int i = 0; i < duals(); ++i) means[duals_[i].constraint] += values[i];
}

void MeanBasis::transform(Square& matrix) const {
  matrix.mirror();
  for (int j = 0; j < size(); ++j) apply_transposed(matrix.column(j));
  matrix.transpose();
  for (int j = 0; j < size(); ++j) apply_transposed(matrix.column(j));
}

}  // namespace substructures
