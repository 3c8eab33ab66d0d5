// An indicator for weald: marks the elements that a contour crosses. Replace estimate() with your
// own measure.
#include <algorithm>

#include <weald/selection.hpp>
#include <weald/weald.hpp>

namespace {

class MyPlugin final : public weald::Indicator {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`.
  static void describe(weald::Schema& schema) {
    schema.summary("One in each element where a field passes through a value, and zero elsewhere.");
    weald::declare_field(schema, "The field to follow, by its first component.");
    schema.number("value", "Its value on the contour.").otherwise(0.0);
  }

  MyPlugin(const weald::Options& options, const weald::Context& context)
      : mesh_(context.mesh()),
        field_(weald::selected_field(options, context)),
        reader_(context),
        value_(options.number("value")) {}

  // All ranks call this together, each for its own elements. A rank may have none.
  void estimate(double /*time*/, double* each_element) override {
    for (int element = 0; element < mesh_.element_count(); ++element) {
      reader_.move_to(element);
      const double* values = reader_.values(field_);
      const auto [low, high] = std::minmax_element(values, values + mesh_.nodes_per_element());
      each_element[element] = *low <= value_ && value_ <= *high ? 1 : 0;
    }
  }

private:
  weald::Mesh mesh_;
  weald::FieldChoice field_;
  weald::FieldReader reader_;
  double value_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")
