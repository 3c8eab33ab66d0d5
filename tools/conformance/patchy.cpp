// An indicator that keeps any mesh changing, in the same way on any number of ranks.
#include <cstdint>

#include <weald/kinds/indicator.hpp>

#include "random.hpp"

namespace {

class Patchy final : public weald::Indicator {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("One in the middle element and a fifth of the others, and zero elsewhere.");
  }

  Patchy(const weald::Options& /*options*/, const weald::Context& context)
      : mesh_(context.mesh()) {}

  void estimate(double /*time*/, double* each_element) override {
    const std::int64_t count = mesh_.global_element_count();
    for (int element = 0; element < mesh_.element_count(); ++element) {
      const std::int64_t index = mesh_.first_element() + element;
      const bool is_chosen = index == count / 2 || conformance::random_number(count, index) > 0.6;
      each_element[element] = is_chosen ? 1 : 0;
    }
  }

private:
  weald::Mesh mesh_;
};

}  // namespace

WEALD_PLUGIN(Patchy, "conformance-patchy")
