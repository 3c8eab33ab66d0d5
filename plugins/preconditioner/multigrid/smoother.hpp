// What smooths on each level of the cycle: the options `smoother` and `sweeps`, and their defaults.
#pragma once

#include <string>

#include <weald/weald.hpp>

#include "smoothing/chebyshev_sweeps.hpp"

namespace multigrid {

class Smoother {
public:
  static void describe(weald::Schema& schema);
  static weald::Traits assess(const weald::Options& options, const weald::Outline& system);

  /// Collective. Takes its defaults from the finest level.
  Smoother(const weald::Options& options, const weald::Operator& finest);

  /// Collective. For a level of degree 2 or more.
  smoothing::ChebyshevSweeps on(const weald::Operator& level) const;

private:
  smoothing::Relaxation relaxation(const weald::Operator& level) const;

  weald::Options choice_;
  std::string type_;
  int sweeps_ = 0;
  double range_ = 0;
};

}  // namespace multigrid
