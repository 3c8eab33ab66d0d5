#include <boost/test/unit_test.hpp>

#include <nlohmann/json.hpp>

#include "case_fixture.hpp"

namespace weald::engine::testing {

BOOST_FIXTURE_TEST_SUITE(case_validation, CaseFixture)

BOOST_AUTO_TEST_CASE(defaults_fill_what_is_left_out) {
  const Value& root = load(edited("degree: 4\n", ""));
  BOOST_TEST(root.integer("degree") == 4);
  BOOST_TEST(root["mesh"].numbers("trees") == std::vector<double>({1, 1}));
  BOOST_TEST(root["physics"]["initial"]["velocity"].size() == 2U);
  BOOST_TEST(!root["physics"].flag("lumped"));
  BOOST_TEST(root["balancer"].text("type") == "sfc");
  BOOST_TEST(root["balancer"].kind() == "balancer");
  BOOST_TEST(root["output"].at(0).text("name") == "probes");
  BOOST_TEST(root["checkpoint"].size() == 0U);
  BOOST_TEST(!root.has("time"));
}

BOOST_AUTO_TEST_CASE(the_first_stage_takes_the_dimension_from_the_mesh) {
  const std::string text = edited("min: [0, 0], max: [1, 1]", "min: [0, 0, 0], max: [1, 1, 1]");
  Case cube("a.yaml", {}, catalog, [&](const auto&) { return std::string(text); });
  BOOST_TEST(cube.validate_mesh()["trees"].size() == 3U);
  check_refused(edited("max: [1, 1]", "max: [1, 1, 1]"), 3, "must have 2 items");
}

BOOST_AUTO_TEST_CASE(a_plugin_takes_missing_keys_from_the_default_of_its_option) {
  const auto solver = [&](const std::string& yaml) {
    return load(edited("{type: cg, tolerance: 1.0e-13}", yaml))["physics"]["solver"].json();
  };
  const auto nested = solver("{preconditioner: {sweeps: 3}}");
  BOOST_TEST(nested["type"] == "cg");
  BOOST_TEST(nested["tolerance"] == 1e-6);
  BOOST_TEST(nested["max_iterations"] == 1000);
  BOOST_TEST(nested["preconditioner"].dump() == R"({"type":"jacobi","damping":0.5,"sweeps":3})");

  const auto other = solver("Sparse_LU");
  BOOST_TEST(other["type"] == "sparse-lu");
  BOOST_TEST(other["tolerance"] == 1e-6);
  BOOST_TEST(!other.contains("preconditioner"));
}

BOOST_AUTO_TEST_CASE(each_boundary_gets_one_condition_in_the_order_of_the_mesh) {
  const Value& root = load(edited("default:", "ymax: Wall\n    xmax: {transfer: 3}\n    default:"));
  const Value& boundary = root["physics"]["boundary"];
  std::string seen;
  for (std::size_t i = 0; i < boundary.size(); ++i) {
    seen += boundary.key(i) + "=" + boundary.at(i).alternative() + " ";
  }
  BOOST_TEST(seen == "xmin=value xmax=robin ymin=value ymax=wall ");
}

BOOST_AUTO_TEST_CASE(schedules_and_durations_read_in_every_form) {
  const std::vector<std::pair<std::string, double>> durations = {
      {"45", 45},     {"2 * 30", 60},  {"90 s", 90},       {"10 min", 600},
      {"1.5h", 5400}, {"3 d", 259200}, {"01:02:03", 3723}, {"2-00:00:01", 172801}};
  for (const auto& [text, seconds] : durations) {
    const Value& root = load(plain_case, {"output.0.every.walltime=" + text});
    const Schedule every = root["output"].at(0).schedule("every");
    BOOST_TEST((every.unit == Schedule::Unit::walltime));
    BOOST_TEST(every.interval == seconds);
  }
  for (const std::string text : {"10 m", "10:00", "0:61:00", "-5 s", "nan s"}) {
    check_refused(plain_case + "time: {walltime: '" + text + "'}", 14, "HH:MM:SS");
  }
  check_refused(edited("probes,", "probes, every: 10,"), 13, "{steps: N}");
  check_refused(edited("probes,", "probes, every: {steps: 1, time: 1},"), 13, "exactly one");
  check_refused(edited("probes,", "probes, every: {step: 1},"), 13, "\"steps\"");
  check_refused(plain_case + "balancer: {every: {walltime: 1}}", 14, "wall time");
}

BOOST_AUTO_TEST_CASE(a_mistake_is_one_fault_that_says_what_would_be_right) {
  check_refused(edited("conductivity", "conductivty"), 7, "Did you mean \"conductivity\"?");
  check_refused(edited("mesh:", "msh:"), 3, "Did you mean \"mesh\"?");
  check_refused(edited("parameters:", "parameter:"), 1, "Did you mean \"parameters\"?");
  check_refused(edited("  conductivity: 2\n", ""), 5, "needs \"conductivity\"");
  check_refused(edited("type: heat", "type: haet"), 6, "Did you mean \"heat\"?");
  check_refused(edited("type: probes, ", ""), 13, "\"type\"");
  check_refused(edited("conductivity: 2", "conductivity: -1"), 7, "above 0, but it is -1");
  check_refused(edited("conductivity: 2", "conductivity: exact"), 7, "depends on x, y");
  check_refused(edited("degree: 4", "degree: 2.5"), 4, "whole number");
  check_refused(edited("degree: 4", "degree: 12"), 4, "at most 11");
  check_refused(edited("[[0.5, 0.5]]", "[[0.5]]"), 13, "one for each dimension");
  check_refused(edited("default:", "left:"), 10, "xmin, xmax, ymin, ymax");
  check_refused(edited("default:", "xmin:"), 9, "leaves out xmax, ymin, ymax");
  check_refused(edited("{value: exact}", "wal"), 10, "Did you mean \"wall\"?");
  check_refused(edited("{value: exact}", "{valu: 1}"), 10, "Did you mean \"value\"?");
  check_refused(edited("{value: exact}", "3"), 10, "wall; {value: ...}; {transfer: ...");
  check_refused(edited("default: {value: exact}", "xmin: &a {value: q}\n    default: *a"), 10, "q");
  check_refused(edited("  source", "  tables: none.csv\n  source"), 8, "no file \"none.csv\"");
  check_refused(edited("cg,", "cg, preconditioner: amg,"), 11, "Install libamg-dev");
  check_refused(plain_case + "time: {dt: 1, cfl: 1}", 14, "Keep one");
  check_refused(plain_case + "  - probes", 14, "Two outputs are named \"probes\"");
  check_refused(edited("probes,", "probes, name: ../up,"), 13, "cannot name");
  const std::string adapt = plain_case + "adapt: {indicator: spectral, refine_above: 1, ";
  check_refused(adapt + "max_level: 3, coarsen_below: 1}", 14, "below refine_above");
  check_refused(adapt + "max_level: 3 + t}", 14, "not on t");
}

BOOST_AUTO_TEST_CASE(a_fault_is_shown_under_its_line) {
  const std::string expected = (folder / "a.yaml").string() +
                               ":7:3: heat has no option \"conductivty\". Did you mean "
                               "\"conductivity\"?\n"
                               "    7 |   conductivty: 2\n"
                               "      |   ^^^^^^^^^^^";
  BOOST_TEST(errors_of(edited("conductivity", "conductivty")).what() == expected);
  const auto after_accents = errors_of(edited("probes,", "probes, name: été, evry: 1,"));
  BOOST_TEST(after_accents.faults().at(0).column == 31);
}

BOOST_AUTO_TEST_CASE(a_faulty_mesh_does_not_hide_the_other_faults) {
  const InputErrors errors = errors_of(
      edited("level: 2", "level: 19", edited("pi^2", "pi^", edited("degree: 4", "degree: 0"))));
  std::vector<std::string> keys;
  for (const InputFault& fault : errors.faults()) keys.push_back(fault.key);
  BOOST_TEST(join(keys, " ") == "mesh.level degree physics.source");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine::testing
