#include <boost/test/unit_test.hpp>

#include <weald/faces.hpp>

#include "mesh/traversal.hpp"
#include "random_mesh.hpp"

namespace weald::engine::testing {
namespace {

constexpr std::array exchangers{Exchanger::aggregate, Exchanger::immediate, Exchanger::symmetric};

/// Values of each side or each element, and after them those of the ghosts.
struct Shared {
  Shared(const Faces& faces, bool is_of_sides, std::size_t width, Exchanger exchanger)
      : own(faces.element_count() * (is_of_sides ? faces.per_element() : 1) * width),
        values(own + width * (is_of_sides ? faces.ghost_side_count() : faces.ghost_count())),
        share{{world(), is_of_sides ? faces.side_links() : faces.element_links(), exchanger, width,
               [this, width](int record, double* out) {
                 std::copy_n(&values[record * width], width, out);
               },
               values.data() + own},
              is_of_sides ? faces.per_element() : 1} {}

  std::size_t own;
  std::vector<double> values;
  FaceExchange share;
};

/// The largest gap between the corners of the finer side of any face and the points of the coarser
/// that they should meet. At degree 2 these are nodes.
double widest_gap(const Mesh& mesh, Exchanger exchanger, bool is_periodic) {
  const int dimension = mesh.dimension();
  const Faces faces(mesh);
  constexpr int width = 27;
  Shared sides(faces, true, width, exchanger);
  std::vector<double> x(3 * 27);
  for (int side = 0; side < std::ssize(faces.neighbours()); ++side) {
    mesh.coordinates(side / faces.per_element(), x.data());
    double* point = &sides.values[side * width];
    for (const int node : face_nodes(dimension, 2, side % faces.per_element())) {
      for (int i = 0; i < 3; ++i) *point++ = x[i * mesh.nodes_per_element() + node];
    }
  }
  sides.share.exchange.open();
  sides.share.exchange.close();

  double widest = 0;
  const auto node_at = [](int corner) { return corner % 2 + 3 * (corner / 2); };
  const auto compare = [&](int side, int node, const weald_neighbour& across, int k, int theirs) {
    for (int i = 0; i < 3; ++i) {
      const int other = across.sides[k] * width + 3 * turned(across.orientation, 3, theirs);
      const double gap = sides.values.at(side * width + 3 * node + i) - sides.values.at(other + i);
      widest = std::max(widest, std::abs(is_periodic ? std::remainder(gap, 1) : gap));
    }
  };
  const int corners = 1 << (dimension - 1);
  for (int side = 0; side < std::ssize(faces.neighbours()); ++side) {
    const weald_neighbour& across = faces.neighbours()[side];
    for (int corner = 0; corner < corners; ++corner) {
      const int at = node_at(corner);
      if (across.across == WEALD_CONFORMING) compare(side, 2 * at, across, 0, 2 * at);
      if (across.across == WEALD_COARSER)
        compare(side, 2 * at, across, 0, node_at(across.part) + at);
      for (int k = 0; k < corners && across.across == WEALD_FINER; ++k) {
        compare(side, node_at(k) + at, across, k, 2 * at);
      }
    }
    if (across.across == WEALD_BOUNDARY && is_periodic) widest = 1;
  }
  return world().max(widest);
}

/// Three stages in which each element mixes its neighbours' numbers into its own, through the
/// elements and through the sides. Returns a sum that does not depend on who holds which.
std::uint64_t mixed(const Mesh& mesh, Tasking tasking, Exchanger exchanger, int threads,
                    int grain) {
  const Faces faces(mesh);
  Shared first(faces, false, 1, exchanger);
  Shared second(faces, true, 1, exchanger);
  std::vector<double> results(mesh.element_count());
  const auto mix = [&](int element, const Shared& from, auto member) {
    double value = 1;
    for (const weald_neighbour& across : faces.neighbours(element)) {
      for (const int other : across.*member) {
        if (other >= 0) value = std::fmod(31 * value + from.values[other], 1000003);
      }
    }
    return value;
  };
  const auto each = [](auto work) {
    return [work](std::span<const std::int32_t> elements, int) {
      std::ranges::for_each(elements, work);
    };
  };
  const std::array<Stage, 3> stages{
      {{each([&](int e) {
          first.values[e] = results[e] + static_cast<double>(mesh.first_element() + e);
        }),
        {&first.share}},
       {each([&](int e) {
          for (int face = 0; face < faces.per_element(); ++face) {
            second.values[e * faces.per_element() + face] =
                mix(e, first, &weald_neighbour::elements) + face;
          }
        }),
        {&second.share}},
       {each([&](int e) { results[e] = mix(e, second, &weald_neighbour::sides); }), {}}}};
  TaskPool pool(threads, world().effort());
  const Traversal traversal(world(), faces, tasking, grain, nullptr);
  std::vector<double> seconds(results.size());
  for (int round = 0; round < 3; ++round) traversal.run(pool, stages, seconds);
  auto sum = static_cast<std::uint64_t>(std::accumulate(results.begin(), results.end(), 0.0));
  world().sum({&sum, 1});
  return sum;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(faces_and_tasks, *boost::unit_test::label("parallel"))

BOOST_AUTO_TEST_CASE(neighbours_meet_in_space_across_turned_and_periodic_trees) {
  for (unsigned seed = 0; seed < 36; ++seed) {
    const int period = static_cast<int>(seed / 2 % 3);
    const RandomMesh mesh(2 + static_cast<int>(seed % 2), seed, false, period);
    BOOST_TEST(widest_gap(mesh.space(2)->mesh(), exchangers[seed / 6 % 3], period > 0) < 1e-14,
               "seed " << seed);
  }
}

BOOST_AUTO_TEST_CASE(stages_give_the_same_on_any_partition_threads_tasking_and_exchanger) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    RandomMesh mesh(2 + static_cast<int>(seed % 2), seed, false, static_cast<int>(seed % 3));
    const std::int64_t count = mesh.forest->global_count();
    Cuts all_on_one(world().size() + 1, count);
    all_on_one[0] = 0;
    const std::uint64_t expected =
        mixed(mesh.space(1, mesh.forest->partitioned(all_on_one))->mesh(), Tasking::loops,
              Exchanger::aggregate, 1, 1000);
    for (int trial = 0; trial < 6; ++trial) {
      const Space::Pointer space = mesh.space(1, mesh.scattered(*mesh.forest));
      const Tasking tasking = trial < 4 ? Tasking::enclave : Tasking::loops;
      BOOST_TEST(mixed(space->mesh(), tasking, exchangers[trial % 3], 1 + (trial + seed) % 3,
                       1 + trial) == expected,
                 "seed " << seed << ", trial " << trial);
    }
  }
}

BOOST_AUTO_TEST_CASE(every_rank_throws_the_failure_of_the_earliest_stage) {
  const RandomMesh random(2, 5, false);
  const Space::Pointer space = random.space(1);
  const Mesh& mesh = space->mesh();
  const Faces faces(mesh);
  Shared values(faces, false, 1, Exchanger::symmetric);
  const auto fail_in = [&](std::int64_t element, const char* message) {
    return [&mesh, element, message](std::span<const std::int32_t> elements, int) {
      if (std::ranges::count(elements, element - mesh.first_element()) > 0) {
        throw Error(Fault::numerics, message);
      }
    };
  };
  const std::array<Stage, 2> stages{
      {{fail_in(mesh.forest().global_count() - 1, "cause"), {&values.share}},
       {fail_in(0, "effect"), {}}}};
  TaskPool pool(2, world().effort());
  std::vector<double> seconds(mesh.element_count());
  for (const Tasking tasking : {Tasking::enclave, Tasking::loops}) {
    BOOST_CHECK_EXCEPTION(Traversal(world(), faces, tasking, 2, nullptr).run(pool, stages, seconds),
                          Error,
                          [](const Error& error) { return std::string(error.what()) == "cause"; });
  }
}

BOOST_AUTO_TEST_CASE(skeleton_goes_before_the_enclaves) {
  RandomMesh random(2, 2, false);
  for (int round = 0; round < 2; ++round) random.forest = random.adapted(*random.forest, 0.9, 0);
  const Space::Pointer space = random.space(1);
  const Faces faces(space->mesh());
  std::vector<bool> is_skeleton;
  const Stage note{[&](std::span<const std::int32_t> elements, int) {
                     is_skeleton.push_back(std::ranges::any_of(
                         faces.neighbours(elements[0]), [&](const auto& across) {
                           return across.across >= WEALD_FINER ||
                                  across.elements[0] >= faces.element_count();
                         }));
                   },
                   {}};
  TaskPool pool(1, world().effort());
  std::vector<double> seconds(faces.element_count());
  Traversal(world(), faces, Tasking::enclave, 1, nullptr).run(pool, {&note, 1}, seconds);
  BOOST_TEST(std::is_sorted(is_skeleton.rbegin(), is_skeleton.rend()));
  BOOST_TEST(world().any(!is_skeleton.empty() && is_skeleton.front() != is_skeleton.back()));
}

BOOST_AUTO_TEST_CASE(tasks_start_by_priority_and_the_lowest_failure_is_thrown) {
  const std::array<std::int32_t, 4> priorities{1, 7, -2, 7};
  std::vector<std::size_t> order;
  TaskPool(1, world().effort())
      .run_all(4, [&](std::size_t task, int) { order.push_back(task); }, priorities.data());
  BOOST_TEST(order == (std::vector<std::size_t>{1, 3, 0, 2}));

  const auto fail_from_40 = [](std::size_t task, int) {
    if (task >= 40) throw Error(Fault::numerics, task);
  };
  BOOST_CHECK_EXCEPTION(TaskPool(3, world().effort()).run_all(100, fail_from_40, nullptr), Error,
                        [](const Error& error) { return std::string(error.what()) == "40"; });
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine::testing
