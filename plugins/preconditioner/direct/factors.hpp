// A factorisation of a whole matrix, on one rank.
#pragma once

namespace direct {

/// A constructor that meets a matrix which it cannot factorise throws a std::exception.
class Factors {
public:
  Factors() = default;
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;
  virtual ~Factors() = default;

  /// In place, on [component][row].
  virtual void solve(double* values) = 0;
};

}  // namespace direct
