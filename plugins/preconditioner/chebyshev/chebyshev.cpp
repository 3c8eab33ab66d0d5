// Jacobi sweeps accelerated by Chebyshev polynomials, from a first guess of zero.

#include <weald/weald.hpp>

#include "smoothing/chebyshev_sweeps.hpp"

namespace {

class Chebyshev final : public weald::Preconditioner {
public:
  static void describe(weald::Schema& schema) {
    schema.summary("Jacobi sweeps accelerated by a Chebyshev polynomial. Symmetric.");
    schema.integer("degree", "The number of sweeps. All but the first apply the operator.")
        .at_least(1)
        .at_most(100)
        .otherwise(4);
    schema
        .number("range",
                "The ratio of the largest eigenvalue to the smallest that the sweeps aim at.")
        .above(1)
        .otherwise(30);
  }

  Chebyshev(const weald::Options& options, const weald::Operator& op)
      : sweeps_(op, smoothing::Relaxation::jacobi(op), static_cast<int>(options.integer("degree")),
                options.number("range")) {}

  void apply(const weald::Vector& residual, weald::Vector& correction) override {
    sweeps_.solve(residual, correction);
  }

private:
  smoothing::ChebyshevSweeps sweeps_;
};

}  // namespace

WEALD_PLUGIN(Chebyshev, "chebyshev")
