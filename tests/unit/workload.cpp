#include <boost/test/unit_test.hpp>

#include "adapt/workload.hpp"

namespace weald::engine::testing {

BOOST_AUTO_TEST_SUITE(measuring_work, *boost::unit_test::tolerance(1e-6))

BOOST_AUTO_TEST_CASE(time_that_no_element_reports_is_shared_and_a_pause_is_ignored) {
  Workload workload;
  workload.restart(4);
  for (const double busy : {9.0, 2.0, 2.0, 50.0, 2.0})
    workload.add_step(busy, std::vector<double>(4), 1);
  BOOST_TEST(workload.load().costs == std::vector<double>(4, 1), boost::test_tools::per_element());
  BOOST_TEST(workload.load().slowness == 0.5);
  BOOST_TEST(workload.first_step_excess() == 7.0);
}

BOOST_AUTO_TEST_CASE(dear_elements_do_not_make_a_rank_slow) {
  Workload workload;
  workload.restart(4);
  workload.add_step(6, std::vector{2.0, 2.0, 6.0, 2.0}, 2);
  workload.add_step(25, std::vector{40.0, 2.0, 6.0, 2.0}, 2);
  workload.add_step(6, std::vector{2.0, 2.0, 6.0, 2.0}, 2);
  BOOST_TEST(workload.load().costs == (std::vector{1.0, 1.0, 3.0, 1.0}),
             boost::test_tools::per_element());
  BOOST_TEST(workload.load().slowness == 1.0);

  workload.restart(0);
  BOOST_TEST(workload.load().slowness == 1.0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine::testing
