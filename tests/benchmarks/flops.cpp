// In place of a physics: counts what a step of ADER-DG does in 3D.

#include <weald/ader/linear_kernel.hpp>
#include <weald/weald.hpp>

#include "../../plugins/physics/elastic/law.hpp"

namespace {

/// For one node of `euler`: ader/picard.hpp, the traces and the lift. The Riemann solver and the
/// limiter's checks are left out, so this is a lower bound.
double euler_flops(int degree) {
  constexpr int variables = 5;
  constexpr int flux = 14 + 3 * 17;  // the primitives, and then each direction
  const int n = degree + 1;
  const int line = 2 * n - 1;
  const int changes = degree * n / 2;
  const int means = degree / 2 + 1;
  double each = (changes + 1) * 3 * (line + 1) + means * 8 + 12.0 * line / n + 19;
  for (int k = 1; k <= degree; ++k) each += (k < degree ? k + 1 : means) * (2 * k + 1);
  return variables * each + (changes + means + 1) * flux;
}

class Flops final : public weald::SteadyPhysics {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Records the flops of one node's step at this degree.");
  }

  Flops(const weald::Options& /*options*/, const weald::Context& context) : context_(context) {}

  void initialise() override {
    const int degree = context_.mesh().degree();
    context_.record("flops", {"elastic", "euler"},
                    {weald::ader::linear_flops<elastic::Law<3>>(degree), euler_flops(degree)});
  }

private:
  weald::Context context_;
};

}  // namespace

WEALD_PLUGIN(Flops, "flops")
