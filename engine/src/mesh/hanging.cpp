#include "mesh/hanging.hpp"

#include <vector>

namespace weald::engine {

void Hanging::set(int lane, const Hanging& element) {
  for (int d = 0; d < 3; ++d) {
    upper[d] |= element.upper[d] << lane;
    face[d] |= element.face[d] << lane;
    edge[d] |= element.edge[d] << lane;
  }
}

Hanging Hanging::lanes(int first, int count) const {
  const unsigned kept = (1U << count) - 1;
  Hanging part;
  for (int d = 0; d < 3; ++d) {
    part.upper[d] = upper[d] >> first & kept;
    part.face[d] = face[d] >> first & kept;
    part.edge[d] = edge[d] >> first & kept;
  }
  return part;
}

std::array<Matrix, 2> interpolation_to_halves(int degree) {
  const std::vector<double> nodes = gauss_lobatto(degree + 1).points;
  const auto half = [&](double shift) {
    std::vector<double> points = nodes;
    for (double& point : points) point = (point + shift) / 2;
    return interpolation(nodes, points);
  };
  return {half(-1), half(1)};
}

HangingInterpolation::HangingInterpolation(int dimension, int degree)
    : dimension_(dimension), degree_(degree) {
  auto& [full, single] = halves_;
  const std::array<Matrix, 2> halves = interpolation_to_halves(degree);
  for (const bool is_transposed : {false, true}) {
    for (const Matrix& half : halves) {
      for (int i = 0; i <= degree; ++i) {
        for (int j = 0; j <= degree; ++j) full.push_back(is_transposed ? half(j, i) : half(i, j));
      }
    }
  }
  single.assign(full.begin(), full.end());
}

}  // namespace weald::engine
