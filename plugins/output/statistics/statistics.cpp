// Averages over time, published as fields for other outputs and for indicators.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include <weald/selection.hpp>
#include <weald/weald.hpp>

#include "moments.hpp"

namespace statistics {
namespace {

class Statistics final : public weald::Observer {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "Averages fields over every step, weighted by time, as the new fields `mean_NAME`, "
        "`rms_NAME` (of the fluctuation) and, for a vector, the covariances `cov_NAME_xx`, "
        "`cov_NAME_xy`, .... Its own result is the `duration` of the average.");
    weald::declare_fields(schema, "The fields to average.");
    schema
        .number("start",
                "The time at which the average begins. Until then the mean is the field itself. "
                "A resume that changes it discards the average.")
        .at_least(0)
        .otherwise(0);
  }

  Statistics(const weald::Options& options, const weald::Context& context)
      : context_(context),
        options_(options),
        start_(options.number("start")),
        published_(context.space()) {
    for (const weald::FieldChoice& field : weald::selected_fields(options, context)) {
      expect_new("mean_" + field.name());
      publish(moments_.emplace_back(context, field, options));
    }
    if (moments_.empty()) options.fail("name at least one field in \"fields\".");
  }

  void observe(double time, double step) override {
    for (Moments& moments : moments_) {
      if (!moments.begin_at(start_)) continue;
      context_.warn(weald::concat("The statistics of ", moments.field().name(),
                                  " have a new start, ",
                                  "so they begin again at t = ", std::max(time, start_), "."));
    }
    // The trapezoidal rule, over the part of the step that follows the start.
    const double part = std::min((time + step - start_) / step, 1.0);
    if (part <= 0) return;
    const double weight = step * part * part / 2;
    context_.world().together([&] {
      for (int element = 0; element < context_.mesh().element_count(); ++element) {
        // One field may be defined by the statistics of another, so all are read first.
        for (Moments& moments : moments_) moments.move_to(element);
        for (Moments& moments : moments_) moments.add(weight);
      }
    });
    for (Moments& moments : moments_) moments.advance(weight, step * part - weight);
  }

  void sample(std::int64_t /*step*/, double /*time*/) override {
    double duration = moments_.front().duration();
    for (const Moments& moments : moments_) duration = std::min(duration, moments.duration());
    context_.record(options_.text("name"), {"duration"}, {duration});
  }

private:
  void publish(Moments& moments) {
    const std::string& name = moments.field().name();
    const int components = moments.field().components();
    const std::size_t nodes = context_.mesh().nodes_per_element();
    const std::vector<std::string> suffixes = weald::tensor_suffixes(moments.field());
    const auto mean = [&moments](int element, double* values) {
      moments.move_to(element);
      moments.mean(values);
    };
    const auto rms = [=, &moments](int element, double* values) {
      moments.move_to(element);
      for (int c = 0; c < components; ++c) moments.covariance(c, values + c * nodes);
      for (std::size_t i = 0; i < components * nodes; ++i) values[i] = std::sqrt(values[i]);
    };
    publish("mean_" + name, components, mean, suffixes);
    publish("rms_" + name, components, rms, suffixes);
    if (components == 1 || !suffixes.empty()) return;
    for (std::size_t pair = 0; pair < moments.pairs().size(); ++pair) {
      const auto [i, j] = moments.pairs()[pair];
      publish(weald::concat("cov_", name, '_', "xyz"[i], "xyz"[j]), 1,
              [pair, &moments](int element, double* values) {
                moments.move_to(element);
                moments.covariance(pair, values);
              });
    }
  }

  void publish(const std::string& name, int components, weald::PublishedFields::Values values,
               std::vector<std::string> suffixes = {}) {
    expect_new(name);
    published_.add_derived(name, components, std::move(values), {std::move(suffixes), {}, {}});
  }

  void expect_new(const std::string& name) const {
    for (const weald::Field& field : context_.fields()) {
      bool is_taken = field.name() == name;
      for (int c = 0; c < field.components(); ++c) is_taken |= field.component_name(c) == name;
      if (!is_taken) continue;
      options_.fail("there already is a field \"", name, "\". Rename that one or, to average a ",
                    "field twice, give it a second name under \"fields\".");
    }
  }

  weald::Context context_;
  weald::Options options_;
  double start_;
  std::deque<Moments> moments_;  // the published fields refer to them
  weald::PublishedFields published_;
};

}  // namespace
}  // namespace statistics

WEALD_PLUGIN(statistics::Statistics, "statistics")
