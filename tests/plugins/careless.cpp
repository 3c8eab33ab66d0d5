// An output that breaks one rule for plugins, which `weald test-plugin` must then name.

#include <stdexcept>
#include <string>

#include <weald/kinds/output.hpp>

namespace {

class Careless final : public weald::Output {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Counts the elements, and its own samples.");
    schema.choice("of", "What it forgets.", {"ranks", "empty", "adaptation", "restart"});
  }

  Careless(const weald::Options& options, const weald::Context& context)
      : context_(context), name_(options.text("name")), flaw_(options.text("of")) {}

  void rebuild() override {
    if (flaw_ != "adaptation" || elements_ < 0) elements_ = context_.mesh().element_count();
  }

  void sample(std::int64_t /*step*/, double /*time*/) override {
    if (flaw_ == "empty" && elements_ == 0) throw std::out_of_range("there is no element 0");
    if (elements_ != context_.mesh().element_count()) throw std::out_of_range("a stale array");
    const double count = flaw_ == "ranks" ? elements_ : context_.world().sum(elements_);
    if (flaw_ == "restart") ++samples_;
    context_.record(name_, {"elements", "samples"}, {count, samples_});
  }

private:
  weald::Context context_;
  std::string name_;
  std::string flaw_;
  int elements_ = -1;
  double samples_ = 0;
};

}  // namespace

WEALD_PLUGIN(Careless, "careless")
