#include <boost/test/unit_test.hpp>

#include "random_mesh.hpp"
#include "saved_state.hpp"
#include "state/carry.hpp"
#include "state/snapshot.hpp"

namespace weald::engine::testing {
namespace {

double quadratic(const Point& x) { return 2 + x[0] * x[0] * x[1] - x[1] * x[2] * x[2]; }

/// A component that is rough, one that is uniform and one that is quadratic. An element has a tail
/// if its level is odd, and that holds its level, as does its one extra value.
struct GaussState {
  GaussState(int dimension, int degree)
      : nodes(power(degree + 1, dimension)),
        sampler(Sampler::of_volume(dimension, degree, gauss(degree + 1))) {
    const weald_discontinuous_item record{sizeof record, "q", 3, 1, 2, nullptr, nullptr};
    item = &state.add_discontinuous(record, nodes, [](const auto& before, const auto& after) {
      const double level =
          before.records[before.width - 1] + (after.count > 1) - (before.count > 1);
      for (int k = 0; k < after.count; ++k) {
        after.records[(k + 1) * after.width - 1] = after.tails[2 * k + 1] = level;
        after.has_tails[k] = static_cast<int>(level) % 2;
      }
    });
  }

  const Mesh& mesh() const { return state.space()->mesh(); }

  /// Calls `visit(position, weight, values)` at each node, whose components are `nodes` apart.
  template <class Visit>
  void for_nodes(Visit visit) {
    for (int e = 0; e < mesh().element_count(); ++e) {
      mesh().place(sampler, e);
      for (int q = 0; q < nodes; ++q) {
        visit(Point{sampler.positions(0)[q], sampler.positions(1)[q], sampler.positions(2)[q]},
              sampler.weights()[q], &item->values[e * item->count + q]);
      }
    }
  }

  void fill(const Space::Pointer& space) {
    state.clear_onto(space);
    for_nodes([&](const Point& x, double, double* values) {
      values[0] = 2 + std::sin(1e3 * x[0] + 77 * x[1]);
      values[nodes] = 3;
      values[2 * nodes] = quadratic(x);
    });
    for (int e = 0; e < mesh().element_count(); ++e) {
      const int level = mesh().leaf(e).level;
      item->values[(e + 1) * item->count - 1] = level;
      if (level % 2 == 0) continue;
      item->tails.add(e);
      item->tails[e][1] = level;
    }
  }

  double rough_integral() {
    double sum = 0;
    for_nodes(
        [&](const Point&, double weight, const double* values) { sum += weight * values[0]; });
    return world().sum(sum);
  }

  double error(int component, const Function& exact) {
    double largest = 0;
    for_nodes([&](const Point& x, double, const double* values) {
      largest = std::max(largest, std::abs(values[component * nodes] - exact(x)));
    });
    return world().max(largest);
  }

  bool has_its_tails() const {
    bool has = true;
    for (int e = 0; e < mesh().element_count(); ++e) {
      const int level = mesh().leaf(e).level;
      const std::span<const double> tail = item->tails[e];
      has &= level % 2 == 0 ? tail.empty() : !tail.empty() && tail[1] == level;
    }
    return !world().any(!has);
  }

  int nodes;
  Sampler sampler;
  Registry state;
  BlockItem* item;
};

}  // namespace

BOOST_AUTO_TEST_SUITE(discontinuous_state, *boost::unit_test::label("parallel"))

BOOST_AUTO_TEST_CASE(adaptation_conserves_and_keeps_what_is_uniform_or_polynomial) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    BOOST_TEST_CONTEXT("seed " << seed) {
      const int dimension = 2 + static_cast<int>(seed % 2);
      const bool is_curved = seed % 4 > 1;
      const int degree = dimension == 2 ? 3 + static_cast<int>(seed / 4) : 2;
      RandomMesh mesh(dimension, seed, is_curved);
      GaussState sample(dimension, degree);
      sample.fill(mesh.space(degree));
      const double mass = sample.rough_integral();
      for (const double coarsening : {0.5, 0.95, 0.8}) {
        const Forest::Pointer adapted = mesh.adapted(sample.mesh().forest(), 0.05, coarsening);
        carry_adapted(sample.state, *adapted, mesh.space(degree, mesh.scattered(*adapted)));
        BOOST_TEST(std::abs(sample.rough_integral() - mass) < 1e-13);
        BOOST_TEST(sample.error(1, [](const Point&) { return 3; }) < 1e-12);
        BOOST_TEST(sample.error(2, quadratic) < (is_curved ? 2e-2 : 1e-12));
        BOOST_TEST(sample.has_its_tails());
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(tails_survive_balancing_and_a_snapshot_at_any_degree) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    BOOST_TEST_CONTEXT("seed " << seed) {
      const int dimension = 2 + static_cast<int>(seed % 2);
      RandomMesh mesh(dimension, seed, false);
      GaussState saved(dimension, 3);
      saved.fill(mesh.space(3));
      const std::string hash = Snapshot(saved.state, 0, {}).hash();
      carry_balanced(saved.state, mesh.space(3, mesh.scattered(*mesh.forest)));
      Snapshot snapshot(saved.state, 0, {});
      BOOST_TEST(snapshot.hash() == hash);
      const SavedState bytes(snapshot);
      for (const int degree : {2, 3, 4}) {
        GaussState restored(dimension, degree);
        restored.state.clear_onto(mesh.space(degree, mesh.scattered(*mesh.forest)));
        bytes.restoration().fill(restored.state, 3);
        BOOST_TEST((Snapshot(restored.state, 0, {}).hash() == hash) == (degree == 3));
        BOOST_TEST(std::abs(restored.rough_integral() - saved.rough_integral()) < 1e-13);
        BOOST_TEST(restored.error(2, quadratic) < 1e-12);
        BOOST_TEST(restored.has_its_tails());
      }
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine::testing
