// A mesh for weald: a ring of curved quadrilaterals. Replace build() with your own generator.
#include <cmath>
#include <cstdint>

#include <weald/weald.hpp>

namespace {

class MyPlugin final : public weald::MeshSource {
public:
  // Options declared here are validated, and shown by `weald plugins my-plugin`. The engine adds
  // `level`, `refine` and `map`.
  static void describe(weald::Schema& schema) {
    schema.summary("A ring about the origin, with the boundaries inner and outer.");
    schema.number("inner", "The radius of the hole.").above(0).otherwise(1.0);
    schema.number("outer", "The radius of the rim.").above(0).otherwise(2.0);
    schema.integer("sectors", "The trees around it.").at_least(3).at_most(10000).otherwise(8);
  }

  MyPlugin(const weald::Options& options, const weald::Context& /*context*/)
      : inner_(options.number("inner")),
        outer_(options.number("outer")),
        sectors_(options.integer("sectors")) {
    if (outer_ <= inner_) options["outer"].fail("this must be above \"inner\", ", inner_, ".");
  }

  // Every rank builds all the trees. The engine refines them, and shares out the elements.
  weald::Trees build() override {
    weald::Trees trees;
    trees.dimension = 2;
    trees.order = 4;
    trees.boundary_names = {"inner", "outer"};
    for (std::int64_t sector = 0; sector < sectors_; ++sector) {
      // The first direction points outwards and the second anticlockwise, which is right-handed.
      // Trees are neighbours where they share vertices.
      const std::int64_t next = (sector + 1) % sectors_;
      trees.vertices.insert(trees.vertices.end(),
                            {2 * sector, 2 * sector + 1, 2 * next, 2 * next + 1});
      trees.boundaries.insert(trees.boundaries.end(), {0, 1, -1, -1});
      for (int j = 0; j <= trees.order; ++j) {
        const double turn = static_cast<double>(sector * trees.order + j) /
                            static_cast<double>(sectors_ * trees.order);
        for (int i = 0; i <= trees.order; ++i) {
          const double radius = inner_ + (outer_ - inner_) * i / trees.order;
          trees.nodes.push_back(
              {radius * std::cos(2 * M_PI * turn), radius * std::sin(2 * M_PI * turn), 0});
        }
      }
    }
    return trees;
  }

private:
  double inner_;
  double outer_;
  std::int64_t sectors_;
};

}  // namespace

WEALD_PLUGIN(MyPlugin, "my-plugin")
