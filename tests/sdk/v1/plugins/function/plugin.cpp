// A function for weald's expressions: Bessel's function of the first kind. Replace value() with
// your own.
#include <cmath>
#include <cstddef>

#include <weald/weald.hpp>

namespace {

class MyPlugin final : public weald::Function {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`.
  static void describe(weald::Schema& schema) {
    schema.summary("Bessel's function J of the distance of (x, y) from the origin.");
    schema.integer("order", "The order of the function.").at_least(0).otherwise(0);
  }

  explicit MyPlugin(const weald::Options& options) : order_(options.integer("order")) {}

  std::size_t argument_count() const override { return 2; }

  // Any rank may call this at any time, so it must depend on its arguments and options alone.
  double value(const double* arguments) const override {
    return std::cyl_bessel_j(order_, std::hypot(arguments[0], arguments[1]));
  }

private:
  double order_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")
