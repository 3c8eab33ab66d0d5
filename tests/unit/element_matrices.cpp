#include "space/element_matrices.hpp"

#include <boost/test/unit_test.hpp>

#include "random_mesh.hpp"

namespace weald::engine::testing {

BOOST_AUTO_TEST_CASE(element_matrices_sum_to_the_operator, *boost::unit_test::label("parallel")) {
  for (const int dimension : {2, 3}) {
    for (const int degree : {1, 2}) {
      const RandomMesh mesh(dimension, 10 * dimension + degree, true);
      const Space::Pointer space = mesh.space(degree);
      const std::uint8_t fixed = WEALD_FIXED;
      const Helmholtz op(
          space, {sizeof(weald_helmholtz), 1, 2, nullptr, 1, nullptr, nullptr, &fixed, 0.5});
      const int count = space->mesh().element_count();
      const std::size_t n = space->nodes_per_element();
      std::vector<std::int32_t> nodes(count * n);
      std::vector<std::int64_t> numbers(space->nodes());
      std::vector<std::uint8_t> is_prescribed(space->nodes());
      number_element_nodes(op, nodes.data(), numbers.data(), is_prescribed.data());
      std::vector<double> matrices(count * n * n);
      const int some = count / 3;
      compute_element_matrices(op, 0, some, matrices.data());
      compute_element_matrices(op, some, count - some, matrices.data() + some * n * n);

      const Vector u = noise(space, 0.3);
      std::vector<double> sum(space->nodes());
      for (std::size_t row = 0; row < nodes.size(); ++row) {
        for (std::size_t j = 0; j < n && is_prescribed[nodes[row]] == 0; ++j) {
          sum[nodes[row]] += matrices[row * n + j] * u.data()[nodes[row / n * n + j]];
        }
      }
      space->halo().exchange(sum, Reduction::sum);
      Vector image = op.vector();
      op.apply(u, image);
      double error = 0;
      for (std::size_t i = 0; i < sum.size(); ++i) error += std::abs(sum[i] - image.data()[i]);
      BOOST_TEST(error < 1e-10);
    }
  }
}

}  // namespace weald::engine::testing
