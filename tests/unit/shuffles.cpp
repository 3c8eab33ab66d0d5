#include "space/shuffles.hpp"

#include <numeric>
#include <random>

#include <boost/test/unit_test.hpp>

namespace weald::engine::testing {
namespace {

/// Against one access for each lane, on random nodes that often repeat.
template <class V>
void check_shuffles() {
  using T = ScalarOf<V>;
  constexpr int lanes = lanes_of<V>;
  std::mt19937 random(lanes);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  int served = 0;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<T> vector((1 + trial % 10) * lanes);
    std::iota(vector.begin(), vector.end(), 1);
    std::array<std::int32_t, lanes> nodes{};
    for (std::int32_t& node : nodes) node = static_cast<std::int32_t>(random() % vector.size());
    const int count = lanes - trial % 3;
    Shuffles shuffles(lanes);
    shuffles.add(1, 7, nodes.data(), count);
    shuffles.end_group();
    shuffles.finish();
    if (!shuffles.rows(0).empty()) {
      BOOST_TEST(shuffles.rows(0)[0] == 7);
      continue;
    }
    ++served;
    std::array<V, 2> values{};
    shuffles.gather(0, vector.data(), values.data());
    std::vector<T> expected = vector;
    for (int lane = 0; lane < lanes; ++lane) {
      BOOST_TEST(T{values[1][lane]} == vector[nodes[lane]]);
      values[1][lane] = static_cast<T>(1000 + lane);
      if (lane < count) expected[nodes[lane]] += values[1][lane];
    }
    shuffles.scatter_add(0, values.data(), vector.data());
    BOOST_TEST(vector == expected);
  }
  BOOST_TEST(served > 50);
  BOOST_TEST(served < 200);
}

}  // namespace

BOOST_AUTO_TEST_CASE(shuffles_move_what_single_accesses_would_at_every_width) {
  check_shuffles<Pack<float, 8>>();
  check_shuffles<Pack<float, 16>>();
  check_shuffles<Pack<double, 8>>();
}

}  // namespace weald::engine::testing
