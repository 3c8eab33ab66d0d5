#include <optional>
#include <string>
#include <vector>

#include <weald/kinds/reader.hpp>

#include "stored/locator.hpp"

namespace {

/// Two meshes of one curved wall differ by up to about this much of an element.
constexpr double slack = 0.05;

class Hdf5Reader final : public weald::Reader {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Reads the files of the output hdf5, for `initial: {from: FILE}`.");
    schema.default_of_kind();
  }

  Hdf5Reader(const weald::Options& options, const weald::Context& context)
      : options_(options), context_(context) {}

  Contents open(const std::filesystem::path& path) override {
    file_.emplace(path, [this](const std::string& name) {
      return weald::Coder(options_.parse_plugin("codec", weald::json_string(name)), context_);
    });
    locator_.emplace(*file_, slack);
    const stored::Header& header = file_->header();
    Contents contents{header.dimension, {}};
    for (std::size_t a = 1; a < header.arrays.size(); ++a) {
      for (int c = 0; c < header.arrays[a].width(); ++c) {
        contents.components.push_back(header.arrays[a].components[c]);
        components_.push_back({a, c});
      }
    }
    return contents;
  }

  std::size_t locate(weald::Span<const weald::Point> points) override {
    locator_->move_to(points);
    std::size_t point = 0;
    while (point < points.size() && locator_->is_inside(point)) ++point;
    return point;
  }

  void read(std::size_t component, bool is_nearest, double* values) override {
    locator_->read(components_.at(component), is_nearest, values);
  }

private:
  weald::Options options_;
  weald::Context context_;
  std::optional<stored::FieldFile> file_;
  std::optional<stored::Locator> locator_;
  std::vector<stored::Component> components_;
};

}  // namespace

WEALD_PLUGIN(Hdf5Reader, "hdf5")
