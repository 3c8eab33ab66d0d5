// An output for weald: the extremes of a field. Replace sample() with your own measurement.
#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include <weald/selection.hpp>
#include <weald/weald.hpp>

namespace {

class MyPlugin final : public weald::Output {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`. The engine adds
  // `name` and `every`.
  static void describe(weald::Schema& schema) {
    schema.summary("The least and the largest value of a field at the nodes.");
    weald::declare_field(schema, "The field to measure, over all its components.");
  }

  MyPlugin(const weald::Options& options, const weald::Context& context)
      : context_(context),
        name_(options.text("name")),
        field_(weald::selected_field(options, context)),
        reader_(context) {}

  // All ranks call this together, and a rank may have no elements.
  void sample(std::int64_t /*step*/, double /*time*/) override {
    const weald::Mesh mesh = context_.mesh();
    const int count = field_.components() * mesh.nodes_per_element();
    double least = std::numeric_limits<double>::infinity();
    double largest = -least;
    for (int element = 0; element < mesh.element_count(); ++element) {
      reader_.move_to(element);
      const double* values = reader_.values(field_);
      const auto [low, high] = std::minmax_element(values, values + count);
      least = std::min(least, *low);
      largest = std::max(largest, *high);
    }
    // This goes to series/NAME.csv, the summary and the dashboard, and is undone if the run goes
    // back. An output that writes files of its own also overrides rewind().
    const weald::World world = context_.world();
    context_.record(name_, {"least", "largest"}, {world.min(least), world.max(largest)});
  }

private:
  weald::Context context_;
  std::string name_;
  weald::FieldChoice field_;
  weald::FieldReader reader_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")
