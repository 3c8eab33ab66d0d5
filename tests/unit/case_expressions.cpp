#include <boost/test/unit_test.hpp>

#include <array>
#include <cmath>
#include <future>
#include <limits>
#include <numbers>
#include <numeric>
#include <random>

#include "case_fixture.hpp"

namespace weald::engine::testing {
namespace {

constexpr double x = 0.3;
constexpr double y = -1.7;
constexpr double t = 2.5;

class ExpressionFixture : public CaseFixture {
public:
  static std::string with_source(const std::string& text, const std::string& parameters = "") {
    return edited("parameters:\n", "parameters:\n" + parameters,
                  edited("pi^2 * exact", "'" + text + "'"));
  }

  Expression compile(const std::string& text, const std::string& parameters = "") {
    return load(with_source(text, parameters))["physics"].expression("source");
  }

  double value_of(const std::string& text, const std::string& parameters = "") {
    const Expression expression = compile(text, parameters);
    std::vector<const double*> inputs;
    for (const std::string& name : expression.variables()) inputs.push_back(name == "x" ? &x : &y);
    double value = 0;
    expression.evaluate(1, inputs.data(), t, &value);
    return value;
  }
};

struct Sample {
  std::string text;
  double value;
};

/// A random expression with its value, computed here. Some of its parts become parameters.
Sample random_expression(std::mt19937& random, int depth, std::string& parameters) {
  if (depth == 0) {
    const std::array<Sample, 6> leaves = {
        {{"x", x}, {"y", y}, {"t", t}, {"pi", std::numbers::pi}, {"0.5", 0.5}, {"3", 3}}};
    return leaves.at(random() % leaves.size());
  }
  const auto [p, a] = random_expression(random, depth - 1, parameters);
  const auto [q, b] = random_expression(random, depth - 1, parameters);
  const std::array<Sample, 9> forms = {{
      {concat("(", p, " + ", q, ")"), a + b},
      {concat("(", p, " - 2*", q, ")"), a - 2 * b},
      {concat("(", p, " * -", q, ")"), a * -b},
      {concat("(", p, " / (1 + ", q, "**2))"), a / (1 + b * b)},
      {concat("(-", p, "^2 / 7 + ", q, ")"), -(a * a) / 7 + b},
      {concat("(sin(", p, ") * erf(", q, "))"), std::sin(a) * std::erf(b)},
      {concat("max(", p, ", ", q, ", 0)"), std::max({a, b, 0.0})},
      {concat("log(1 + hypot(", p, ", ", q, "))"), std::log(1 + std::hypot(a, b))},
      {concat("if(", p, " > 0.123 && y < 0, ", q, ", 1)"), a > 0.123 ? b : 1},
  }};
  Sample sample = forms.at(random() % forms.size());
  if (random() % 3 == 0) {
    const std::string name = concat("p", parameters.size());
    parameters.insert(0, concat("  ", name, ": ", sample.text, "\n"));
    sample.text = name;
  }
  return sample;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(case_expressions, ExpressionFixture)

BOOST_AUTO_TEST_CASE(operators_bind_as_in_mathematics) {
  const std::vector<Sample> samples = {{"-2^2", -4},
                                       {"2^3^2", 512},
                                       {"2^-1", 0.5},
                                       {"1 - -1", 2},
                                       {"8 / 4 / 2", 1},
                                       {"1 || 0 && 0", 1},
                                       {"0.5 && 0.5", 1},
                                       {"1 + 1 == 2", 1},
                                       {"1.5D+2", 150},
                                       {".5e1", 5},
                                       {"mod(-1, 3)", 2},
                                       {"floor (-0.5)", -1},
                                       {"pi", std::numbers::pi},
                                       {"+2", 2},
                                       {"if(x > 0, 1, sqrt(-x))", 1},
                                       {"sign(y)", -1}};
  for (const auto& [text, value] : samples) BOOST_TEST(value_of(text) == value, text);
}

BOOST_AUTO_TEST_CASE(random_expressions_agree_with_cpp) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 300; ++trial) {
    std::string parameters;
    const auto [text, value] = random_expression(random, 1 + trial % 4, parameters);
    BOOST_TEST(std::abs(value_of(text, parameters) - value) <= 1e-11 * (1 + std::abs(value)),
               parameters + text);
  }
}

BOOST_AUTO_TEST_CASE(variables_are_found_through_parameters) {
  const Expression moving = compile("z * wave", "  wave: sin(x - c*t)\n  c: 2\n");
  BOOST_TEST(join(moving.variables(), " ") == "x z");
  BOOST_TEST(moving.uses_time());
  BOOST_TEST(compile("c^2", "  c: 3\n").constant() == 9);

  const Value& root = load(plain_case, {"physics.watch=u * dx( u ) + exact"});
  BOOST_TEST(join(root["physics"].expression("watch").variables(), " ") == "dx(u) u x y");
}

BOOST_AUTO_TEST_CASE(a_parameter_is_computed_once_however_often_it_is_used) {
  std::string parameters = "  p0: x\n";
  for (int n = 1; n <= 60; ++n) parameters += concat("  p", n, ": p", n - 1, " + p", n - 1, "\n");
  BOOST_TEST(value_of("p60", parameters) == std::ldexp(x, 60));
}

BOOST_AUTO_TEST_CASE(a_malformed_expression_is_explained) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"(x = 1)", "=="},       {"0 < x < 1", "&&"},       {"2x", "missing before \"x\""},
      {"exat", "\"exact\"?"},  {"sine(x)", "\"sin\"?"},   {"sin(x, y)", "too many"},
      {"atan2(x)", "too few"}, {"x +", "ends where"},     {"x * * 2", "out of place"},
      {"x)", "has no"},        {"1 / 0", "not a finite"}, {"1e999", "double"},
      {"nx", "on a boundary"}, {"dx(u)", "derivative"},   {"x ? 1 : 2", "if(condition"},
      {"min()", "too few"},    {"2 × x", "\"×\""},        {"", "empty"}};
  for (const auto& [text, hint] : mistakes) check_refused(with_source(text), 8, hint);
}

BOOST_AUTO_TEST_CASE(a_faulty_parameter_is_reported_only_where_it_is_defined) {
  check_refused(with_source("a + b", "  a: b\n  b: a\n"), 3, "a -> b -> a");
  check_refused(with_source("a + b", "  a: 2 * b\n  b: 1 +\n"), 3, "ends where");
  check_refused(with_source("t", "  t: 1\n"), 2, "already has a meaning");
}

BOOST_AUTO_TEST_CASE(a_result_that_is_not_finite_names_the_point) {
  const Expression root = compile("sqrt(x)");
  const auto error_at = [&](double bad) {
    const std::array<double, 2> points = {4, bad};
    const double* inputs = points.data();
    std::array<double, 2> out{};
    try {
      root.evaluate(2, &inputs, t, out.data());
    } catch (const Error& error) {
      return error;
    }
    return Error(Fault::defect, "accepted");
  };
  BOOST_TEST((error_at(-2).fault() == Fault::bad_input));
  BOOST_TEST(contains(error_at(-2).what(), ":8:11: physics.source: the value at x = -2, t = 2.5"));
  BOOST_TEST((error_at(std::numeric_limits<double>::quiet_NaN()).fault() == Fault::numerics));
}

BOOST_AUTO_TEST_CASE(noise_is_uniform_and_depends_only_on_its_arguments) {
  constexpr std::size_t count = 20'000;
  std::vector<double> points(count);
  std::iota(points.begin(), points.end(), 0.0);
  const auto sample = [&](const Expression& noise) {
    std::vector<double> values(count);
    const double* inputs = points.data();
    noise.evaluate(count, &inputs, 0, values.data());
    return values;
  };
  const auto mean_product = [](const std::vector<double>& a, const std::vector<double>& b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / count;
  };

  const Expression noise = compile("noise(x / 64, 0, 0, 1)");
  auto on_another_thread = std::async(std::launch::async, sample, noise);
  const std::vector<double> values = sample(noise);
  BOOST_TEST(values == on_another_thread.get());
  BOOST_TEST(values == sample(compile("noise(x / 64 + 1e-14, -0, 0, 1)")));
  BOOST_TEST(std::abs(mean_product(values, std::vector<double>(count, 1))) < 0.02);
  BOOST_TEST(std::abs(mean_product(values, values) - 1.0 / 3) < 0.01);
  BOOST_TEST(std::abs(mean_product(values, sample(compile("noise(x / 64, 0, 0, 2)")))) < 0.01);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald::engine::testing
