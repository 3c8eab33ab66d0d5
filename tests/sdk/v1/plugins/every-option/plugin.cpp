// Declares an option in every way that Schema offers, and reports a number for each that it reads.
#include <cstdint>
#include <string>
#include <vector>

#include <weald/weald.hpp>

namespace {

class EveryOption final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Reports its options.");
    schema.number("share", "A number.").above(0).below(1).otherwise(0.25);
    schema.integer("count", "An integer.").at_least(1).at_most(9);
    schema.flag("on", "A flag.").otherwise(true);
    schema.text("word", "A text.").otherwise("four");
    schema.duration("wait", "A duration.");
    schema.schedule("pace", "A schedule.").without_walltime();
    schema.schedule("free", "A schedule or auto.").or_auto().otherwise("auto");
    schema.path("file", "A path.");
    schema.expression("constant", "An expression.").without_time();
    schema.expression("derived", "One of fields.").of_fields().otherwise("dx(u)");
    schema.choice("colour", "A choice.", {"blue", "green"});
    schema.plugin("helper", "A plugin.", "preconditioner").otherwise("jacobi");
    schema.group("inner", "A group.",
                 [](weald::Schema& inner) { inner.number("value", "Within.").otherwise(2); });
    schema.either("shape", "One of two.", [](weald::Schema& forms) {
      forms.number("radius", "A number.");
      forms.number("sides", "A list.").list();
    });
    schema.number("point", "A point.").per_dimension();
    schema.number("single", "A list of one.").one_or_list();
    schema.number("named", "A map.").named();
    schema.expression("walls", "One for each boundary.").on_boundary().per_boundary();
    schema.number("pair", "A short list.").list(2, 3);
    schema.number("absent", "Optional.").optional();
  }

  EveryOption(const weald::Options& options, const weald::Context& context)
      : options_(options), context_(context) {}

  void sample(std::int64_t /*step*/, double /*time*/) override {
    report("share", options_.number("share"));
    report("count", options_.integer("count"));
    report("on", options_.flag("on"));
    report("word", options_.text("word").size());
    report("wait", options_.number("wait"));
    report("steps", options_["pace"].integer("steps"));
    report("is_absolute", options_.text("file").front() == '/');
    report("constant", options_.expression("constant").constant());
    report("colour", options_.text("colour").size());
    report("helper", options_["helper"].text("type").size());
    report("inner", options_["inner"].number("value"));
    report(options_["shape"].alternative(), options_.number("shape"));
    report("height", options_.point("point")[1]);
    report("single", options_["single"].size());
    report("named", options_["named"].size());
    report("boundaries", options_["walls"].size());
    report("pair", options_.numbers("pair")[1]);
    report("absent", options_.has("absent"));
    context_.record("options", keys_, values_);
  }

private:
  template <class Number>
  void report(const std::string& key, Number value) {
    keys_.push_back(key);
    values_.push_back(static_cast<double>(value));
  }

  weald::Options options_;
  weald::Context context_;
  std::vector<std::string> keys_;
  std::vector<double> values_;
};

}  // namespace

WEALD_PLUGIN(EveryOption, "every-option")
