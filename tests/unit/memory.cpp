#include <boost/test/unit_test.hpp>

#include <cmath>

#include "case_fixture.hpp"
#include "parallel/memory.hpp"

namespace weald::engine::testing {

BOOST_FIXTURE_TEST_SUITE(memory, CaseFixture)

BOOST_AUTO_TEST_CASE(the_lowest_limit_above_a_control_group_holds) {
  BOOST_TEST(std::isinf(control_group_bytes(folder)));
  write("proc/self/cgroup", "0::/slurm/job/step\n");
  write("sys/fs/cgroup/slurm/job/step/memory.max", "max\n");
  BOOST_TEST(std::isinf(control_group_bytes(folder)));
  write("sys/fs/cgroup/slurm/memory.max", "9000\n");
  write("sys/fs/cgroup/slurm/job/memory.max", "5000\n");
  write("sys/fs/cgroup/slurm/other/memory.max", "1000\n");
  BOOST_TEST(control_group_bytes(folder) == 5000);
}

BOOST_AUTO_TEST_CASE(a_container_sees_its_limit_at_the_top_of_version_1) {
  write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n");
  write("sys/fs/cgroup/memory/memory.limit_in_bytes", "7000\n");
  BOOST_TEST(control_group_bytes(folder) == 7000);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine::testing
