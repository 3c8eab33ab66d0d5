// The force and the moment that a flow exerts on a part of its boundary. With the normal n pointing
// out of the fluid, the force is the integral of p n - viscosity (grad u + grad u^T) n.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <weald/selection.hpp>
#include <weald/weald.hpp>

namespace {

using weald::Point;

std::optional<weald::FieldChoice> find_field(const weald::Context& context,
                                             const std::string& name) {
  for (const weald::Field& field : context.fields()) {
    if (field.name() == name) return weald::FieldChoice(field);
  }
  return std::nullopt;
}

weald::FieldChoice flow_field(const weald::Options& options, const weald::Context& context,
                              const std::string& name) {
  if (const std::optional<weald::FieldChoice> field = find_field(context, name)) return *field;
  options.fail("forces needs a flow, but this physics has no field \"", name,
               "\". For other sums over a boundary, use integrals.");
}

class Forces final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "The force of the fluid on boundaries as `x`, `y`, `z`, its parts `pressure_x`, "
        "`viscous_x`, ..., and its moment `moment_x`, .... In 2D they are for each unit of depth, "
        "and the one moment is `moment_z`, positive anticlockwise.");
    schema.text("boundary", "The boundaries that the fluid acts on.").one_or_list();
    schema.number("about", "The point that the moment is taken about.")
        .per_dimension()
        .otherwise(0);
  }

  Forces(const weald::Options& options, const weald::Context& context)
      : context_(context),
        dimension_(context.mesh().dimension()),
        name_(options.text("name")),
        velocity_(flow_field(options, context, "velocity")),
        pressure_(flow_field(options, context, "pressure")),
        viscosity_(find_field(context, "effective_viscosity")),
        is_selected_(weald::selected_boundaries(options["boundary"], context.mesh())),
        about_(options["about"].point()),
        reader_(context) {
    const int degree = context.mesh().degree();
    for (int face = 0; face < 2 * dimension_; ++face) {
      faces_.push_back(weald::Sampler::of_face(dimension_, degree, weald::gauss(degree + 1), face));
    }
    const std::size_t count = faces_.front().size();
    pressures_.resize(count);
    viscosities_.resize(count);
    gradient_.resize(count * dimension_ * dimension_);
  }

  void sample(std::int64_t /*step*/, double /*time*/) override {
    Load load;
    context_.world().together([&] {
      for (const weald::BoundaryFace& face : context_.mesh().boundary_faces()) {
        if (is_selected_[face.boundary]) add(faces_[face.face], face.element, load);
      }
    });
    std::vector<std::string> keys;
    std::vector<double> values;
    const auto list = [&](const char* prefix, const Point& vector, int first, int end) {
      for (int i = first; i < end; ++i) {
        keys.push_back(weald::concat(prefix, "xyz"[i]));
        values.push_back(vector[i]);
      }
    };
    list("", load.total, 0, dimension_);
    list("pressure_", load.pressure, 0, dimension_);
    list("viscous_", load.viscous, 0, dimension_);
    list("moment_", load.moment, dimension_ == 2 ? 2 : 0, 3);
    context_.world().sum_each(values);
    context_.record(name_, keys, values);
  }

private:
  struct Load {
    Point total{}, pressure{}, viscous{}, moment{};
  };

  void add(weald::Sampler& face, int element, Load& load) {
    read(face, element);
    const int count = face.size();
    for (int q = 0; q < count; ++q) {
      const auto slope = [&](int i, int j) { return gradient_[(i * dimension_ + j) * count + q]; };
      Point force{};
      Point arm{};
      for (int i = 0; i < dimension_; ++i) {
        double strain = 0;
        for (int j = 0; j < dimension_; ++j) {
          strain += (slope(i, j) + slope(j, i)) * face.normals(j)[q];
        }
        const double pressure = face.weights()[q] * pressures_[q] * face.normals(i)[q];
        const double viscous = -face.weights()[q] * viscosities_[q] * strain;
        force[i] = pressure + viscous;
        arm[i] = face.positions(i)[q] - about_[i];
        load.pressure[i] += pressure;
        load.viscous[i] += viscous;
      }
      for (int i = 0; i < 3; ++i) {
        const int j = (i + 1) % 3;
        const int k = (i + 2) % 3;
        load.total[i] += force[i];
        load.moment[i] += arm[j] * force[k] - arm[k] * force[j];
      }
    }
  }

  void read(weald::Sampler& face, int element) {
    const std::size_t nodes = context_.mesh().nodes_per_element();
    context_.mesh().place(face, element);
    reader_.move_to(element);
    reader_.sample(pressure_, face, pressures_.data());
    if (!viscosity_) return;
    reader_.sample(*viscosity_, face, viscosities_.data());
    for (int i = 0; i < dimension_; ++i) {
      face.gradient(reader_.values(velocity_) + i * nodes,
                    &gradient_[i * dimension_ * face.size()]);
    }
  }

  weald::Context context_;
  int dimension_;
  std::string name_;
  weald::FieldChoice velocity_, pressure_;
  std::optional<weald::FieldChoice> viscosity_;  // a gas has none
  std::vector<bool> is_selected_;                // for each boundary
  Point about_;
  std::vector<weald::Sampler> faces_;
  weald::FieldReader reader_;
  std::vector<double> pressures_, viscosities_;
  std::vector<double> gradient_;  // [component][direction][point]
};

}  // namespace

WEALD_PLUGIN(Forces, "forces")
