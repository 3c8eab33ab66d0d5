#include <boost/test/unit_test.hpp>

#include <bit>
#include <limits>

#include "random_mesh.hpp"
#include "saved_state.hpp"
#include "state/carry.hpp"
#include "state/snapshot.hpp"

namespace weald::engine::testing {
namespace {

constexpr int degree = 3;
constexpr unsigned seeds = 6;

double cubic(const Point& x) { return x[0] * x[0] * x[0] * x[1] - x[1] * x[2] * x[2] + 1; }

/// One item for each way of moving.
struct SampleState {
  explicit SampleState(int dimension) {
    const int nodes = power(degree + 1, dimension);
    const auto item = [](const char* name, std::size_t count, int transfer) {
      return weald_item{sizeof(weald_item), name, count, transfer, 0};
    };
    field = &state.add_vector(item("field", 1, WEALD_INTERPOLATE));
    rough = &state.add_vector(item("rough", 1, WEALD_RESET));
    nodal = &state.add_block(item("nodal", nodes, WEALD_INTERPOLATE), nodes);
    amounts = &state.add_block(item("amounts", 1, WEALD_CONSERVE), nodes);
    scalars = state.add_scalars(item("scalars", 2, WEALD_INTERPOLATE));
  }

  void fill(const Space::Pointer& space) {
    state.clear_onto(space);
    *field = interpolant(space, cubic);
    *rough = noise(space, 0);
    const Mesh& mesh = space->mesh();
    for (int e = 0; e < mesh.element_count(); ++e) {
      std::ranges::copy(values_in(mesh, e, cubic), &nodal->values[e * nodal->count]);
      amounts->values[e] = static_cast<double>(mesh.first_element() + e);
    }
    scalars[0] = 0.1;
    scalars[1] = std::numeric_limits<double>::infinity();
  }

  double total_amount() const {
    return world().sum(std::accumulate(amounts->values.begin(), amounts->values.end(), 0.0));
  }
  std::string hash() const { return Snapshot(state, 0, {}).hash(); }

  Registry state;
  Vector *field, *rough;
  ArrayItem *nodal, *amounts;
  double* scalars;
};

void restore(SampleState& sample, RandomMesh& mesh, const SavedState& saved) {
  const Restoration restoration = saved.restoration();
  const Forest::Pointer forest = Forest::of_leaves(world(), mesh.topology(), restoration.leaves());
  sample.state.clear_onto(mesh.space(degree, mesh.scattered(*forest)));
  restoration.fill(sample.state, sample.state.space()->mesh().degree());
}

template <class Check>
void on_random_states(Check check) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    BOOST_TEST_CONTEXT("seed " << seed) {
      const int dimension = 2 + static_cast<int>(seed % 2);
      RandomMesh mesh(dimension, seed, false);
      SampleState sample(dimension);
      sample.fill(mesh.space(degree));
      check(mesh, sample, dimension);
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(moving_the_state, *boost::unit_test::label("parallel"))

BOOST_AUTO_TEST_CASE(records_arrive_in_order_between_any_two_partitions) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const auto total = static_cast<std::int64_t>(random() % 12);
    const std::size_t width = 1 + random() % 3;
    const auto draw = [&] {
      Cuts cuts(world().size() + 1, total);
      for (int rank = 0; rank < world().size(); ++rank) {
        cuts[rank] = rank == 0 ? 0 : static_cast<std::int64_t>(random() % (total + 1));
      }
      std::ranges::sort(cuts);
      return cuts;
    };
    const auto numbered = [&](const Cuts& cuts) {
      std::vector<double> records((cuts[world().rank() + 1] - cuts[world().rank()]) * width);
      std::iota(records.begin(), records.end(), static_cast<double>(cuts[world().rank()] * width));
      return records;
    };
    const Cuts from = draw();
    const Cuts to = draw();
    BOOST_TEST(redistribute(world(), from, to, numbered(from), width) == numbered(to));
  }
}

BOOST_AUTO_TEST_CASE(balancing_keeps_every_bit) {
  on_random_states([](RandomMesh& mesh, SampleState& sample, int) {
    const std::string before = sample.hash();
    for (int round = 0; round < 3; ++round) {
      carry_balanced(sample.state, mesh.space(degree, mesh.scattered(*mesh.forest)));
      BOOST_TEST(sample.hash() == before);
    }
    sample.scalars[0] = std::nextafter(0.1, 1);
    BOOST_TEST(sample.hash() != before);
  });
}

BOOST_AUTO_TEST_CASE(adaptation_keeps_polynomials_and_amounts_and_resets_the_rest) {
  on_random_states([](RandomMesh& mesh, SampleState& sample, int) {
    const double amount = sample.total_amount();
    for (const auto& [refining, coarsening] : {std::pair(0.1, 0.0), {0.02, 0.95}, {0.0, 1.0}}) {
      const Forest::Pointer adapted = mesh.adapted(*mesh.forest, refining, coarsening);
      if (refining == 0) BOOST_TEST(adapted->global_count() < mesh.forest->global_count());
      mesh.forest = mesh.scattered(*adapted);
      carry_adapted(sample.state, *adapted, mesh.space(degree));

      BOOST_TEST(distance(*sample.field, cubic) < 1e-13);
      BOOST_TEST(dot(*sample.rough, *sample.rough) == 0);
      BOOST_TEST(sample.total_amount() == amount);
      BOOST_TEST(sample.scalars[0] == 0.1);
      const Mesh& now = sample.state.space()->mesh();
      double error = 0;
      for (int e = 0; e < now.element_count(); ++e) {
        const double* carried = &sample.nodal->values[e * sample.nodal->count];
        for (const double exact : values_in(now, e, cubic)) error += std::abs(*carried++ - exact);
      }
      BOOST_TEST(error < 1e-10);
    }
  });
}

BOOST_AUTO_TEST_CASE(a_snapshot_comes_back_bit_for_bit_on_any_partition) {
  on_random_states([](RandomMesh& mesh, SampleState& sample, int dimension) {
    Snapshot snapshot(sample.state, 0, {});
    SampleState restored(dimension);
    restore(restored, mesh, SavedState(snapshot));
    BOOST_TEST(restored.hash() == sample.hash());
    BOOST_TEST(distance(*restored.field, cubic) < 1e-13);
  });
}

BOOST_AUTO_TEST_CASE(any_flipped_bit_of_a_snapshot_is_noticed_by_every_rank) {
  RandomMesh mesh(2, 0, false);
  SampleState sample(2);
  sample.fill(mesh.space(degree));
  Snapshot snapshot(sample.state, 5, {{"note", "text"}});
  const SavedState sound(snapshot);
  const auto is_damage = [](const Error& error) { return error.fault() == Fault::system; };
  std::mt19937 random(2);
  for (int round = 0; round < 100; ++round) {
    SavedState damaged = sound;
    auto& [bytes, manifest] = damaged;
    const std::span<std::byte> victim =
        round % 2 == 0 ? std::span(bytes) : std::as_writable_bytes(std::span(manifest));
    // The leaves come first and are few, and damage to them would be the worst.
    const std::size_t place = random() % (round % 4 == 0 ? sizeof(Leaf) * 8 : victim.size());
    victim[place] ^= std::byte{1} << random() % 8;
    SampleState restored(2);
    BOOST_CHECK_EXCEPTION(restore(restored, mesh, damaged), Error, is_damage);
  }
}

BOOST_AUTO_TEST_CASE(a_manifest_keeps_every_bit_of_its_scalars) {
  std::mt19937_64 random(3);
  Manifest manifest{7, {0, 4}, {{"leaves", 0, 20, random()}}, {}, {}};
  std::vector<double>& values = manifest.scalars["any"];
  values = {-0.0, std::numeric_limits<double>::denorm_min(), -HUGE_VAL};
  while (values.size() < 1000) {
    const auto value = std::bit_cast<double>(random());
    if (!std::isnan(value)) values.push_back(value);
  }
  const Manifest parsed = Manifest::parse(manifest.text());
  BOOST_TEST(std::ranges::equal(std::as_bytes(std::span(parsed.scalars.at("any"))),
                                std::as_bytes(std::span(values))));
  BOOST_TEST(parsed.sections.at(0).checksum == manifest.sections[0].checksum);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine::testing
