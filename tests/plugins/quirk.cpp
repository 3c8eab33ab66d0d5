// A stranger's preconditioner: Jacobi, or Jacobi with a flaw, to test how solves end then.

#include <string>

#include <weald/weald.hpp>

namespace {

class Quirk final : public weald::Preconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Divides by the diagonal, and warns of how many ranks it runs on.");
    schema
        .choice("is", "Its flaw. It owns up only to being varying.",
                {"sound", "skewed", "lopsided", "negative", "blind", "varying"})
        .otherwise("sound");
  }

  static weald::Traits assess(const weald::Options& options, const weald::Outline& /*system*/) {
    weald::Traits traits;
    if (options.text("is") == "varying") traits.not_linear(options["is"], "make it sound");
    return traits;
  }

  Quirk(const weald::Options& options, const weald::Operator& op)
      : op_(op), flaw_(options.text("is")), factors_(op.inverse_diagonal()) {
    op.context().warn(weald::concat("quirk runs on ", op.context().world().size(), " ranks"));
  }

  void apply(const weald::Vector& residual, weald::Vector& correction) override {
    correction.assign_product(factors_, residual);
    if (flaw_ == "negative") correction.scale(-1);
    if (flaw_ == "varying") correction.scale(++calls_ % 3 + 1);
    if (flaw_ == "skewed") skew(correction);
    if (flaw_ != "lopsided" && flaw_ != "blind") return;
    {
      const auto z = correction.write();
      for (std::size_t i = 0; i + 1 < correction.layout().owned; i += 2) {
        const double first = z[i];
        z[i] = flaw_ == "blind" ? 0 : first + 30 * z[i + 1];
        if (flaw_ == "lopsided") z[i + 1] -= 30 * first;
      }
    }
    correction.share_owned();
    op_.constrain(correction);
  }

private:
  /// Slightly, so that GMRES still converges.
  void skew(weald::Vector& correction) const {
    {
      const auto z = correction.write();
      for (std::size_t i = 0; i + 1 < correction.layout().owned; ++i) z[i] += z[i + 1] / 8;
    }
    correction.share_owned();
    op_.constrain(correction);
  }

  weald::Operator op_;
  std::string flaw_;
  weald::Vector factors_;
  int calls_ = 0;
};

}  // namespace

WEALD_PLUGIN(Quirk, "quirk")
