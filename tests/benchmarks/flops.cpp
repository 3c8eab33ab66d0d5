// In place of a physics: measures one core's peak, and counts what a step of ADER-DG does in 3D.

#include <algorithm>
#include <array>
#include <chrono>

#include <weald/ader/linear_kernel.hpp>
#include <weald/weald.hpp>

#include "../../plugins/physics/elastic/law.hpp"

namespace {

/// Of fused multiply-adds on the widest packs, in chains enough to hide their latency.
double peak_flops() {
  using weald::ader::Real;
  using Clock = std::chrono::steady_clock;
  constexpr int chains = 12;
  constexpr int rounds = 200'000;
  volatile double opaque = 0.5;
  double best = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const Clock::time_point start = Clock::now();
    const Real factor = opaque + Real{};
    std::array<Real, chains> sums{};
    for (int c = 0; c < chains; ++c) sums[c] = factor + c;
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
      for (Real& sum : sums) sum = sum * factor + factor;
    }
    double total = 0;
    for (const Real& sum : sums) {
      for (int lane = 0; lane < weald::ader::lanes; ++lane) total += sum[lane];
    }
    opaque = total / (2 * chains * weald::ader::lanes);
    const std::chrono::duration<double> taken = Clock::now() - start;
    best = std::max(best, 2.0 * chains * weald::ader::lanes * rounds / taken.count());
  }
  return best;
}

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
    schema.summary("Records the peak in flop/s, and the flops of one node's step at this degree.");
  }

  Flops(const weald::Options& /*options*/, const weald::Context& context) : context_(context) {}

  void initialise() override {
    const int degree = context_.mesh().degree();
    context_.record(
        "flops", {"peak", "elastic", "euler"},
        {peak_flops(), weald::ader::linear_flops<elastic::Law<3>>(degree), euler_flops(degree)});
  }

private:
  weald::Context context_;
};

}  // namespace

WEALD_PLUGIN(Flops, "flops")
