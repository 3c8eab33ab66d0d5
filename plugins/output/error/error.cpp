// The distance between a field and an exact solution.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include <weald/selection.hpp>
#include <weald/weald.hpp>

namespace {

class ErrorNorms final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Compares a field with an exact solution at degree + 3 Gauss points each way in every "
        "element. With |e| the Euclidean norm of the difference, `l2` is the root of the integral "
        "of |e|^2, not divided by the volume, and `max` is the largest |e| at those points.");
    weald::declare_field(schema, "The field to compare.");
    schema.expression("exact", "The exact solution: one expression for each component.")
        .one_or_list();
    schema
        .flag("up_to_constant",
              "First subtracts from each component of the difference its mean over the domain, as "
              "for a pressure that no boundary fixes.")
        .otherwise(false);
  }

  ErrorNorms(const weald::Options& options, const weald::Context& context)
      : context_(context),
        name_(options.text("name")),
        field_(weald::selected_field(options, context)),
        exact_(weald::Formula::each(context, options["exact"])),
        up_to_constant_(options.flag("up_to_constant")),
        reader_(context),
        sampler_(weald::Sampler::of_volume(context.mesh().dimension(), context.mesh().degree(),
                                           weald::gauss(context.mesh().degree() + 3))) {
    if (static_cast<int>(exact_.size()) != field_.components()) {
      options["exact"].fail("give one expression for each component of \"", field_.name(),
                            "\": ", field_.components(), ", not ", exact_.size(), ".");
    }
  }

  /// Finds a fault in `exact` before the run, rather than at its end. It need not hold at t = 0.
  void rebuild() override {
    if (std::exchange(was_tried_, true)) return;
    const weald::Mesh mesh = context_.mesh();
    std::vector<double> values(sampler_.size());
    context_.world().together([&] {
      for (weald::Formula& formula : exact_) {
        if (formula.expression().uses_time()) continue;
        for (int element = 0; element < mesh.element_count(); ++element) {
          mesh.place(sampler_, element);
          formula.evaluate(sampler_, 0, values.data());
        }
      }
    });
  }

  void sample(std::int64_t /*step*/, double time) override {
    const std::vector<double> shift =
        up_to_constant_ ? mean_difference(time) : std::vector<double>(exact_.size());
    double integral = 0;
    double largest = 0;
    for_each_point(time, [&](double weight, const std::vector<double>& difference) {
      double square = 0;
      for (std::size_t c = 0; c < shift.size(); ++c) {
        square += (difference[c] - shift[c]) * (difference[c] - shift[c]);
      }
      integral += weight * square;
      largest = std::max(largest, square);
    });
    const double l2 = std::sqrt(context_.world().sum(integral));
    const double max = std::sqrt(context_.world().max(largest));
    context_.record(name_, {"l2", "max"}, {l2, std::isnan(l2) ? l2 : max});
  }

private:
  std::vector<double> mean_difference(double time) {
    std::vector<double> means(exact_.size());
    double volume = 0;
    for_each_point(time, [&](double weight, const std::vector<double>& difference) {
      for (std::size_t c = 0; c < means.size(); ++c) means[c] += weight * difference[c];
      volume += weight;
    });
    context_.world().sum_each(means);
    volume = context_.world().sum(volume);
    for (double& mean : means) mean /= volume;
    return means;
  }

  /// Collective. Calls `visit` with each point's weight, and the field less the exact solution.
  template <class Visit>
  void for_each_point(double time, Visit visit) {
    const weald::Mesh mesh = context_.mesh();
    const std::size_t points = sampler_.size();
    const std::size_t components = exact_.size();
    std::vector<double> computed(components * points);
    std::vector<double> exact(components * points);
    std::vector<double> difference(components);
    context_.world().together([&] {
      for (int element = 0; element < mesh.element_count(); ++element) {
        mesh.place(sampler_, element);
        reader_.move_to(element);
        reader_.sample(field_, sampler_, computed.data());
        for (std::size_t c = 0; c < components; ++c) {
          exact_[c].evaluate(sampler_, time, &exact[c * points]);
        }
        for (std::size_t q = 0; q < points; ++q) {
          for (std::size_t c = 0; c < components; ++c) {
            difference[c] = computed[c * points + q] - exact[c * points + q];
          }
          visit(sampler_.weights()[q], difference);
        }
      }
    });
  }

  weald::Context context_;
  std::string name_;
  weald::FieldChoice field_;
  std::vector<weald::Formula> exact_;
  bool up_to_constant_;
  weald::FieldReader reader_;
  weald::Sampler sampler_;
  bool was_tried_ = false;
};

}  // namespace

WEALD_PLUGIN(ErrorNorms, "error")
