// How much a field changes within an element: about its gradient times the element's size.
#include <algorithm>
#include <cstddef>
#include <vector>

#include <weald/selection.hpp>
#include <weald/weald.hpp>

namespace {

class Gradient final : public weald::Indicator {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "A field's largest value less its smallest over each element's nodes, or over its "
        "sub-cells where a limiter has acted, in the field's own "
        "units.");
    weald::declare_field(schema, "The field to judge, by its component of the widest range.");
  }

  Gradient(const weald::Options& options, const weald::Context& context)
      : context_(context), field_(weald::selected_field(options, context)), reader_(context) {}

  void estimate(double /*time*/, double* each_element) override {
    context_.world().together([&] {
      const int count = context_.mesh().element_count();
      for (int element = 0; element < count; ++element) each_element[element] = range(element);
    });
  }

private:
  double range(int element) {
    reader_.move_to(element);
    const int subcells = reader_.subcells(field_);
    if (subcells == 1) return range(reader_.values(field_), context_.mesh().nodes_per_element());
    const int dimension = context_.mesh().dimension();
    const std::vector<double> middles = weald::repeated(weald::gauss(1), subcells).points;
    weald::Grid grid{middles, middles, middles};
    if (dimension == 2) grid[2] = {&middles[subcells / 2], 1};
    return range(reader_.subcell_values(field_, grid), weald::power(subcells, dimension));
  }

  double range(const double* values, std::size_t count) const {
    double widest = 0;
    for (int c = 0; c < field_.components(); ++c, values += count) {
      const auto [low, high] = std::minmax_element(values, values + count);
      widest = std::max(widest, *high - *low);
    }
    return widest;
  }

  weald::Context context_;
  weald::FieldChoice field_;
  weald::FieldReader reader_;
};

}  // namespace

WEALD_PLUGIN(Gradient, "gradient")
