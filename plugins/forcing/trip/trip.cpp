// A random force along a line, which trips a boundary layer as a wire would (after Schlatter and
// Örlü 2012):
//
//   amplitude direction g(s) ((1 - b) h_i(z) + b h_i+1(z)),
//   g(s) = (1 - s^2)^2 exp(-s^2) for s < 1
//
// Here s is the distance from the line over its width, and z runs from 0 to 1 along it. Each h_i is
// a sum of Fourier modes with random phases, and b blends one into the next over a time scale.
// Unlike a Gaussian, g ends, so the force need not cross from one level of the mesh to another.
#include <algorithm>
#include <cmath>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <weald/weald.hpp>

#include "../../basics/split_mix.hpp"

namespace {

using basics::split_mix;
using weald::dot;
using weald::Point;
using Complex = std::complex<double>;

class Trip final : public weald::Forcing {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Trips a boundary layer by a force near a line that is random along it and in time, and "
        "the same on any number of ranks.");
    schema.number("from", "One end of the line.").per_dimension();
    schema
        .number("to",
                "The other end. The force is periodic from one to the other. Without it the line "
                "is a point, which in 2D stands for a wire across the span.")
        .per_dimension()
        .optional();
    schema
        .number("width",
                "The distance from the line at which the force ends. At s times this, it has "
                "(1 - s^2)^2 exp(-s^2) of its size.")
        .above(0);
    schema.number("direction", "The direction of the force, of any length. By default, along y.")
        .per_dimension()
        .optional();
    schema
        .number("amplitude",
                "The RMS along the line of the force for each unit of mass, at each multiple of "
                "`time_scale`.")
        .otherwise(1);
    schema.integer("modes", "The number of waves, from one to this many over the line's length.")
        .at_least(1)
        .at_most(10'000)
        .otherwise(16);
    schema.number("time_scale", "The time in which one random pattern blends into the next.")
        .above(0)
        .otherwise(1);
    schema.integer("seed", "Chooses the random phases.").otherwise(0);
  }

  Trip(const weald::Options& options, const weald::Context& context)
      : context_(context),
        options_(options),
        from_(options["from"].point()),
        width_(options.number("width")),
        time_scale_(options.number("time_scale")),
        seed_(split_mix(options.integer("seed"))),
        waves_(options.integer("modes")) {
    const Point to = options.has("to") ? options["to"].point() : from_;
    const Point direction =
        options.has("direction") ? options["direction"].point() : Point{0, 1, 0};
    const double length = std::hypot(direction[0], direction[1], direction[2]);
    if (length == 0) options["direction"].fail("this has no length. Give one such as the normal.");
    const double scale = options.number("amplitude") * std::sqrt(2.0 / waves_.size());
    for (int i = 0; i < 3; ++i) {
      span_[i] = to[i] - from_[i];
      force_[i] = scale * direction[i] / length;
    }
  }

  void rebuild() override {
    const weald::Mesh mesh = context_.mesh();
    const int nodes = mesh.nodes_per_element();
    std::vector<double> coordinates(std::size_t{3} * nodes);
    sites_.clear();
    for (int element = 0; element < mesh.element_count(); ++element) {
      mesh.coordinates(element, coordinates.data());
      for (int node = 0; node < nodes; ++node) {
        Point offset{};
        for (int i = 0; i < 3; ++i) offset[i] = coordinates[i * nodes + node] - from_[i];
        add_site(element, node, offset);
      }
    }
    is_checked_ = false;
  }

  void add(double time, const weald::Vector& /*velocity*/,
           const weald::ElementForces& forces) override {
    warn_if_unseen();
    blend_patterns(time / time_scale_);
    const int dimension = context_.mesh().dimension();
    const int nodes = context_.mesh().nodes_per_element();
    for (const Site& site : sites_) {
      Complex sum = 0;
      for (auto wave = waves_.rbegin(); wave != waves_.rend(); ++wave) {
        sum = (sum + *wave) * site.turn;
      }
      for (int i = 0; i < dimension; ++i) {
        forces[site.element][i * nodes + site.node] += force_[i] * site.profile * sum.real();
      }
    }
  }

private:
  /// A node within the width.
  struct Site {
    int element;
    int node;
    double profile;
    Complex turn;  // exp(2 pi i z)
  };

  void add_site(int element, int node, Point offset) {
    const double squared_length = dot(span_, span_);
    const double z =
        squared_length > 0 ? std::clamp(dot(offset, span_) / squared_length, 0.0, 1.0) : 0;
    for (int i = 0; i < 3; ++i) offset[i] -= z * span_[i];
    const double s_squared = dot(offset, offset) / (width_ * width_);
    if (s_squared >= 1) return;
    const double profile = (1 - s_squared) * (1 - s_squared) * std::exp(-s_squared);
    sites_.push_back({element, node, profile, std::polar(1.0, 2 * weald::pi * z)});
  }

  void warn_if_unseen() {
    if (is_checked_ || has_warned_) return;
    is_checked_ = true;
    has_warned_ = !context_.world().any(!sites_.empty());
    if (!has_warned_) return;
    context_.warn(options_.where() + ": no node lies within the width of this trip, so it does " +
                  "nothing. Move it, widen it or refine the mesh there.");
  }

  void blend_patterns(double periods) {
    const double pattern = std::floor(periods);
    const double part = periods - pattern;
    const double blend = part * part * (3 - 2 * part);
    for (std::size_t k = 0; k < waves_.size(); ++k) {
      waves_[k] = (1 - blend) * random_wave(pattern, k) + blend * random_wave(pattern + 1, k);
    }
  }

  /// A function of its arguments and the seed alone, so that a restart needs no state.
  Complex random_wave(double pattern, std::size_t mode) const {
    const auto number = static_cast<std::uint64_t>(std::fmod(std::abs(pattern), 0x1p63));
    const std::uint64_t bits = split_mix(split_mix(seed_ + number) + mode);
    return std::polar(1.0, 2 * weald::pi * 0x1p-64 * static_cast<double>(bits));
  }

  weald::Context context_;
  weald::Options options_;
  Point from_, span_{}, force_{};
  double width_, time_scale_;
  std::uint64_t seed_;
  std::vector<Complex> waves_;
  std::vector<Site> sites_;
  bool is_checked_ = false;  // on this mesh
  bool has_warned_ = false;
};

}  // namespace

WEALD_PLUGIN(Trip, "trip")
