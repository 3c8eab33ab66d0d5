// An output by which runs on different numbers of ranks are compared.
#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include <weald/kinds/output.hpp>

#include "random.hpp"

namespace {

class Fingerprint final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Each field's root mean square over the nodes, and its product with random weights. Also, "
        "as the result conformance-ranks, the fewest elements that a rank has.");
  }

  Fingerprint(const weald::Options& options, const weald::Context& context)
      : context_(context), name_(options.text("name")) {}

  void sample(std::int64_t /*step*/, double /*time*/) override {
    std::vector<std::string> keys;
    std::vector<double> values;
    for (const weald::Field& field : context_.fields()) {
      if (field.is_derived()) continue;
      const Sums sums = sums_of(field);
      keys.insert(keys.end(), {field.name() + " (size)", field.name() + " (pattern)"});
      values.insert(values.end(), {std::sqrt(sums.squares), sums.weighted});
    }
    if (!keys.empty()) context_.record(name_, keys, values);
    const double fewest = context_.world().min(context_.mesh().element_count());
    context_.record("conformance-ranks", {"fewest"}, {fewest});
  }

private:
  struct Sums {
    double squares = 0;
    double weighted = 0;
  };

  /// Both are of the order of the field's values.
  Sums sums_of(const weald::Field& field) const {
    const weald::Mesh mesh = context_.mesh();
    const weald::World world = context_.world();
    const std::size_t width =
        static_cast<std::size_t>(field.components()) * mesh.nodes_per_element();
    std::vector<double> values(width);
    Sums sums;
    world.together([&] {
      for (int element = 0; element < mesh.element_count(); ++element) {
        field.values(element, values.data());
        for (std::size_t i = 0; i < width; ++i) {
          sums.squares += values[i] * values[i];
          sums.weighted +=
              values[i] * conformance::random_number(mesh.first_element() + element, i);
        }
      }
    });
    const auto count = static_cast<double>(width * mesh.global_element_count());
    return {world.sum(sums.squares) / count, world.sum(sums.weighted) / std::sqrt(count)};
  }

  weald::Context context_;
  std::string name_;
};

}  // namespace

WEALD_PLUGIN(Fingerprint, "conformance-fingerprint")
