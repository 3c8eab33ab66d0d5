// Integrals of expressions over the domain, or over a part of its boundary.
#include <cstdint>
#include <map>
#include <numeric>
#include <string>
#include <utility>
#include <vector>

#include <weald/selection.hpp>
#include <weald/weald.hpp>

namespace {

class Integrals final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Integrates expressions over the domain or its boundary, with degree + 1 Gauss points each "
        "way in every element, or with the middles of its sub-cells where a limiter has acted.");
    schema
        .expression("values",
                    "The integrands, by the names of their results. They may use fields, their "
                    "derivatives such as `dx(u)` and, with `boundary`, the outward unit normal "
                    "`nx`, `ny`, `nz`.")
        .of_fields()
        .on_boundary()
        .named();
    schema.text("boundary", "Integrates over these boundaries instead of the domain.")
        .one_or_list()
        .optional();
    schema.flag("mean", "Divides each integral by the size of the domain, or of the boundaries.")
        .otherwise(false);
  }

  Integrals(const weald::Options& options, const weald::Context& context)
      : context_(context),
        name_(options.text("name")),
        is_mean_(options.flag("mean")),
        is_on_boundary_(options.has("boundary")),
        reader_(context) {
    read_integrands(options["values"]);
    if (is_on_boundary_)
      is_selected_ = weald::selected_boundaries(options["boundary"], context.mesh());
  }

  void sample(std::int64_t /*step*/, double time) override {
    std::vector<double> sums(keys_.size() + 1);
    context_.world().together([&] {
      if (is_on_boundary_) {
        add_boundary(time, sums);
      } else {
        add_domain(time, sums);
      }
    });
    context_.world().sum_each(sums);
    const double size = sums.back();
    sums.pop_back();
    if (is_mean_) {
      for (double& sum : sums) sum /= size;
    }
    context_.record(name_, keys_, sums);
  }

private:
  void read_integrands(const weald::Options& values) {
    if (values.size() == 0) values.fail("give at least one integrand, as in {volume: 1}.");
    integrands_ = weald::Formula::each(context_, values);
    for (std::size_t k = 0; k < values.size(); ++k) {
      const std::string& key = keys_.emplace_back(values.key(k));
      if (key == "step" || key == "time") {
        values.at(k).fail("every series has a column \"", key, "\". Choose another name.");
      }
      if (integrands_[k].uses_normal() && !is_on_boundary_) {
        values.at(k).fail("nx, ny and nz exist only on a boundary. Name one with \"boundary\".");
      }
    }
  }

  void add_domain(double time, std::vector<double>& sums) {
    const int count = context_.mesh().element_count();
    for (int element = 0; element < count; ++element) {
      reader_.move_to(element);
      add(element, no_face, time, sums);
    }
  }

  void add_boundary(double time, std::vector<double>& sums) {
    int element = -1;
    for (const weald::BoundaryFace& face : context_.mesh().boundary_faces()) {
      if (!is_selected_[face.boundary]) continue;
      if (face.element != element) reader_.move_to(face.element);
      element = face.element;
      add(element, face.face, time, sums);
    }
  }

  /// Adds the integrals over one element or face to `sums`, and its size to their last entry.
  void add(int element, int face, double time, std::vector<double>& sums) {
    weald::Sampler& whole = sampler(face, 1);
    context_.mesh().place(whole, element);
    sums.back() += std::accumulate(whole.weights(), whole.weights() + whole.size(), 0.0);
    int placed = 1;
    for (std::size_t k = 0; k < integrands_.size(); ++k) {
      const int subcells = integrands_[k].subcells(element);
      weald::Sampler& points = sampler(face, subcells);
      if (subcells > 1 && std::exchange(placed, subcells) != subcells) {
        context_.mesh().place(points, element);
        find_subcell_sizes(whole, subcells);
      }
      values_.resize(points.size());
      integrands_[k].evaluate(points, time, values_.data(), &reader_);
      const double* weights = subcells > 1 ? sizes_.data() : whole.weights();
      sums[k] += std::inner_product(values_.begin(), values_.end(), weights, 0.0);
    }
  }

  /// Integrates the polynomial through the Jacobians at the Gauss points. The sub-cells then add up
  /// to their element on a curved mesh too, and what a limiter conserves is seen to be conserved.
  void find_subcell_sizes(const weald::Sampler& whole, int subcells) {
    if (shares_.rows() != subcells) {
      const weald::Rule nodes = weald::gauss(context_.mesh().degree() + 1);
      const weald::Rule fine = weald::repeated(nodes, subcells);
      const weald::Matrix basis = weald::interpolation(nodes.points, fine.points);
      shares_ = weald::Matrix(subcells, nodes.size());
      for (int q = 0; q < fine.size(); ++q) {
        for (int i = 0; i < nodes.size(); ++i) {
          shares_(q / nodes.size(), i) += fine.weights[q] * basis(q, i) / nodes.weights[i];
        }
      }
    }
    const int dimension = whole.dimension() - (whole.is_on_face() ? 1 : 0);
    sizes_.resize(weald::power(subcells, dimension));
    product_.apply(dimension, shares_, whole.weights(), sizes_.data());
  }

  weald::Sampler& sampler(int face, int subcells) {
    const std::pair key(face, subcells);
    if (const auto found = samplers_.find(key); found != samplers_.end()) return found->second;
    const int dimension = context_.mesh().dimension();
    const int degree = context_.mesh().degree();
    const weald::Rule rule =
        subcells == 1 ? weald::gauss(degree + 1) : weald::repeated(weald::gauss(1), subcells);
    return samplers_
        .emplace(key, face == no_face ? weald::Sampler::of_volume(dimension, degree, rule)
                                      : weald::Sampler::of_face(dimension, degree, rule, face))
        .first->second;
  }

  static constexpr int no_face = -1;

  weald::Context context_;
  std::string name_;
  bool is_mean_;
  bool is_on_boundary_;
  std::vector<std::string> keys_;
  std::vector<weald::Formula> integrands_;
  std::vector<bool> is_selected_;                           // for each boundary
  std::map<std::pair<int, int>, weald::Sampler> samplers_;  // by the face and the sub-cells
  weald::FieldReader reader_;
  std::vector<double> values_, sizes_;
  weald::Matrix shares_;  // of each Gauss point's weight that fall to each sub-cell
  weald::TensorProduct product_;
};

}  // namespace

WEALD_PLUGIN(Integrals, "integrals")
