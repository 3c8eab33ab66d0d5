#include <boost/test/unit_test.hpp>

#include <random>

#include <nlohmann/json.hpp>

#include "case_fixture.hpp"

namespace weald::engine::testing {
namespace {

/// `count` times `before`, a number from 0, and `after`.
std::string numbered(int count, const std::string& before, const std::string& after) {
  std::string text;
  for (int n = 0; n < count; ++n) text += concat(before, n, after);
  return text;
}

/// With a byte-order mark. `order` has an x where a code unit holds an ASCII letter.
std::string widened(std::string mark, const std::string& order) {
  for (const char letter : plain_case) {
    for (const char place : order) mark += place == 'x' ? letter : '\0';
  }
  return mark;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(case_text, CaseFixture)

BOOST_AUTO_TEST_CASE(ordinary_ways_to_write_a_case_mean_the_same) {
  std::string crlf;
  for (const char letter : plain_case) crlf += letter == '\n' ? "\r\n" : std::string(1, letter);
  const std::string json = R"json({
	"parameters": {"exact": "exp(x) * sin(pi*y)"},
	"mesh": {"type": "box", "min": [0, 0], "max": [1, 1], "level": 2},
	"physics": {
		"type":"heat", "conductivity": 2, "source": "pi^2 * exact",
		"boundary": {"default": {"value": "exact"}}, "solver": {"tolerance": 1e-13}
	},
	"output": [{"type": "probes", "points": [[0.5, 0.5]]}]
})json";
  const auto expected = load(plain_case).json();
  for (const std::string& text : {
           crlf,
           edited("4\n", "4\r"),
           edited("degree: 4",
                  "degree:\xC2\xA0"
                  "4"),
           widened("\xFF\xFE", "x-"),
           widened("\xFE\xFF", "-x"),
           widened(std::string("\xFF\xFE\0\0", 4), "x---"),
           edited("physics", "\uFEFFphysics"),
           edited("degree: 4", "degree:\t4\t# with tabs"),
           plain_case.substr(0, plain_case.size() - 1),
           "%YAML 1.2\n---\n" + plain_case,
           edited("1.0e-13", "1e-13"),
           edited("1.0e-13", "'+1.0E-013'"),
           edited("degree: 4", "degree: 4.0"),
           edited("degree: 4", "degree: !!int 4"),
           edited("degree: 4", "<<: [{degree: 4}, {degree: 5}]"),
           edited("degree: 4", "degree: 4\n<<: {degree: 5}"),
           edited("[1, 1]", "[&one 1, *one,]"),
           json,
           "\xEF\xBB\xBF" + plain_case,
           "# 20 \xB0, Sch\xE4rfe\n" + plain_case,
           "---\n" + plain_case + "...\n",
           plain_case + "---\n",
           edited("1.0e-13", "1.d-13"),
           edited("degree: 4", "degree: \"4\""),
           edited("degree: 4", "degree: 2**2.0"),
           edited("type: heat", "type: Heat"),
           edited("default: {value: exact}", "xmin: &a {value: exact}\n    default: {<<: *a}"),
           edited("source: pi^2 * exact", "source: >\n    pi^2\n    * exact\n"),
           edited("max: [1, 1]", "max: [min(1, 2), max(0, min(1, 3))]"),
           edited("level: 2", "level: if(1 > 2, 0, 2), trees: [1, 1]"),
       }) {
    BOOST_TEST_CONTEXT(text) { BOOST_TEST(load(text).json() == expected); }
  }
}

BOOST_AUTO_TEST_CASE(a_slip_in_the_yaml_is_named) {
  check_refused(edited("  type: heat", "\ttype: heat"), 6, "tabs");
  check_refused(edited("  source", "\tsource"), 8, "tabs");
  check_refused(edited("conductivity: 2", "conductivity: 1,5"), 7, "comma");
  check_refused(edited("level: 2", "level: 1,5"), 3, "comma");
  check_refused(edited("level: 2", "level:2"), 3, "space");
  check_refused(edited("degree: 4", "degree:4"), 4, "space");
  check_refused(edited("{value: exact}", "{value:exact}"), 10, "space");
  check_refused(edited("{value: exact}", "{value: max(exact, 0}"), 10, "never closed");
  check_refused(edited("max: [1, 1]", "max: [0,5, 1]"), 3, "write a decimal as 1.5");
  check_refused(edited("conductivity: 2", "conductivity:2"), 7, "space");
  check_refused(edited("exact: exp", "exact:exp"), 2, "space");
  check_refused(edited("pi^2 * exact", "x > 0 ? 1 : 2"), 8, "if(condition, a, b)");
  check_refused(edited("pi^2 * exact", "- pi^2 * exact"), 8, "in quotes");
  check_refused(edited("pi^2 * exact", "[x + 1] * exact"), 8, "in quotes");
  check_refused(edited("pi^2 * exact", "|x| * exact"), 8, "in quotes");
  check_refused(edited("pi^2 * exact", "!(x > 0)"), 8, "in quotes");
  check_refused(edited("pi^2 * exact", "'!(x > 0)'"), 8, "(a == 0)");
  check_refused(edited("pi^2 * exact", "\"pi^2 * exact"), 8, "never closed");
  check_refused(edited("  source", "  tables: \"C:\\data\\q.csv\"\n  source"), 8, "write /");
  check_refused(edited("degree: 4", "degree: 4\x1B"), 4, "control character");
  check_refused(edited("level: 2", "level: 2, level: 3"), 3, "already set on line 3");
  check_refused("```yaml\n" + plain_case + "```\n", 1, "Delete the lines of ```");
  check_refused(plain_case + "degree: 5\n", 14, "already set on line 4");
  check_refused(plain_case + "---\n" + plain_case, 15, "document");
  check_refused(std::string("\x7F"
                            "ELF\0\1",
                            6),
                0, "not a text file");
  BOOST_TEST(contains(errors_of("# nothing yet\n").what(), "needs \"mesh\""));
}

BOOST_AUTO_TEST_CASE(input_past_the_limits_is_refused_briefly) {
  std::string aliases = "a0: &a0 [1, 1]\n";
  for (int n = 1; n < 60; ++n)
    aliases += concat("a", n, ": &a", n, " [*a", n - 1, ", *a", n - 1, "]\n");
  const std::vector<std::pair<std::string, std::string>> extremes = {
      {aliases + plain_case, "aliases expanded"},
      {edited("max: [1, 1]", "max: &loop [1, *loop]"), "its own value"},
      {plain_case + "balancer: " + std::string(100'000, '['), "nested at most"},
      {edited("4", std::string(200'000, '(') + "4" + std::string(200'000, ')')), "characters"},
      {edited("4", std::string(100, '(') + "4" + std::string(100, ')')), "nested at most"},
      {edited("cg,", "cg, preconditioner: endless,"), "itself as a default"},
  };
  for (const auto& [text, hint] : extremes) {
    const std::string message = errors_of(text).what();
    BOOST_TEST(contains(message, hint), message);
    BOOST_TEST(message.size() < 2000U);
  }
}

BOOST_AUTO_TEST_CASE(a_limit_admits_what_it_states_and_no_more) {
  const auto check = [&](int limit, int line, const auto& case_of) {
    BOOST_CHECK_NO_THROW(load(case_of(limit)));
    check_refused(case_of(limit + 1), line, concat("at most ", limit));
  };
  check(8000, 4, [](int length) { return edited("4", std::string(length - 1, '0') + "4"); });
  check(64, 4, [](int depth) {
    return edited("4", std::string(depth, '(') + "4" + std::string(depth, ')'));
  });
  check(1000, 1, [](int count) {
    return edited("  exact", numbered(count - 1, "  p", ": 1\n") + "  exact");
  });
  check(1000, 12, [](int count) {
    return plain_case + numbered(count - 1, "  - {type: probes, name: p", "}\n");
  });
  check_refused(plain_case + "time: {" + numbered(10'001, "k", ": 1, ") + "}", 14, "10000 keys");
}

BOOST_AUTO_TEST_CASE(mutated_yaml_is_accepted_or_refused_as_bad_input) {
  const std::string punctuation = "[]{}(),:-&*!|>'\"#?\\\t\n 0e.x\xC3\xA9";
  std::mt19937 random(1);
  int refused = 0;
  constexpr int trials = 1000;
  for (int trial = 0; trial < trials; ++trial) {
    std::string text = plain_case;
    for (auto edits = 1 + random() % 3; edits > 0; --edits) {
      const std::size_t at = random() % text.size();
      text.replace(at, random() % 3, random() % 3, punctuation[random() % punctuation.size()]);
    }
    BOOST_TEST_CONTEXT(text) {
      const InputErrors errors = errors_of(text);
      refused += errors.faults().empty() ? 0 : 1;
      BOOST_CHECK_NO_THROW(static_cast<void>(nlohmann::json(errors.what()).dump()));  // is UTF-8
    }
  }
  BOOST_TEST(refused > trials / 2);
  BOOST_TEST(refused < trials);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine::testing
