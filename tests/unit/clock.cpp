#include <boost/test/unit_test.hpp>

#include <cmath>
#include <random>

#include "run/clock.hpp"

namespace weald::engine {
namespace {

weald_pace pace_of(double rate) { return {sizeof(weald_pace), rate, 0.5, 1, 0, {}}; }

}  // namespace

BOOST_AUTO_TEST_SUITE(time_steps)

BOOST_AUTO_TEST_CASE(a_million_equal_steps_hit_every_multiple_and_the_end) {
  Clock clock({1000, {}, {}, 0.001, {}, {}});
  std::int64_t hits = 0;
  std::int64_t strays = 0;
  while (!clock.reason_to_finish()) {
    const double dt = clock.next_step(pace_of(1));
    clock.advance(dt);
    const bool is_due = clock.has_reached({Schedule::Unit::time, 0.1});
    hits += is_due ? 1 : 0;
    strays += dt != 0.001 || is_due != (clock.step() % 100 == 0) ? 1 : 0;
  }
  BOOST_TEST(hits == 10'000);
  BOOST_TEST(strays == 0);
  BOOST_TEST(clock.time() == 1000);
}

BOOST_AUTO_TEST_CASE(chosen_steps_respect_the_cfl_grow_slowly_and_leave_no_sliver) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> draw(0.5, 2);
  for (int round = 0; round < 200; ++round) {
    const double end = draw(random);
    Clock clock({end, {}, {}, {}, 0.4, {}});
    double last = HUGE_VAL;
    while (!clock.reason_to_finish()) {
      const double rate = 10 * draw(random);
      const double dt = clock.next_step(pace_of(rate));
      BOOST_REQUIRE(dt * rate <= 0.4 * (1 + 1e-12) && dt <= 1.2 * last && dt > 0.004);
      clock.advance(last = dt);
    }
    BOOST_TEST(clock.time() == end);
    BOOST_TEST(std::abs(clock.elapsed() - end) < 1e-10);
  }
}

BOOST_AUTO_TEST_CASE(a_restored_clock_takes_the_same_steps) {
  const TimeLimits limits{{}, 100, {}, {}, 0.3, {}};
  Clock whole(limits);
  Clock broken(limits);
  while (!whole.reason_to_finish()) {
    const weald_pace pace = pace_of(2 + std::sin(static_cast<double>(whole.step())));
    whole.advance(whole.next_step(pace));
    const Json saved = Json::parse(broken.save().dump());
    broken = Clock(limits);
    broken.restore(saved);
    broken.advance(broken.next_step(pace));
  }
  BOOST_TEST(broken.save() == whole.save());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine
