#include <boost/test/unit_test.hpp>

#include "mesh/tiling.hpp"
#include "random_mesh.hpp"

namespace weald::engine::testing {

BOOST_AUTO_TEST_SUITE(tiling, *boost::unit_test::label("parallel"))

BOOST_AUTO_TEST_CASE(the_leaves_of_a_forest_tile_it_and_damaged_ones_do_not) {
  using Leaves = std::vector<Leaf>;
  const std::vector<void (*)(Leaves&)> damages{
      [](Leaves& leaves) { leaves.pop_back(); },
      [](Leaves& leaves) { leaves.erase(leaves.begin()); },
      [](Leaves& leaves) { leaves.push_back(leaves.back()); },
      [](Leaves& leaves) { leaves.front().index[0] ^= 1; },
      [](Leaves& leaves) { ++leaves.front().level; },
      [](Leaves& leaves) { leaves.back().level = 99; },
      [](Leaves& leaves) { leaves.back().tree = -1; }};
  for (const int dimension : {2, 3}) {
    const RandomMesh mesh(dimension, 1, false);
    const Leaves whole(mesh.forest->leaves().begin(), mesh.forest->leaves().end());
    BOOST_TEST(is_tiling(world(), mesh.topology(), whole));

    const bool holds_the_first = !whole.empty() && mesh.forest->cuts()[world().rank()] == 0;
    for (const auto damage : damages) {
      Leaves leaves = whole;
      if (holds_the_first) damage(leaves);
      BOOST_TEST(!is_tiling(world(), mesh.topology(), leaves));
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine::testing
