#include "smoothing/chebyshev_sweeps.hpp"

#include <optional>
#include <utility>

#include <weald/simd.hpp>

#include "smoothing/largest_eigenvalue.hpp"

namespace smoothing {
namespace {

using weald::Vector;

/// A diagonal factor of a relaxation, which may be the identity.
template <class T>
class DiagonalFactor {
public:
  explicit DiagonalFactor(const Vector& factor) {
    if (factor.handle() != nullptr) entries_ = view_.emplace(factor.read<T>()).data();
  }

  weald::Pack<T> operator()(std::size_t first, weald::Pack<T> values) const {
    return entries_ == nullptr ? values : weald::load<weald::Pack<T>>(entries_ + first) * values;
  }

private:
  std::optional<weald::View<const T>> view_;
  const T* entries_ = nullptr;
};

}  // namespace

ChebyshevSweeps::ChebyshevSweeps(const weald::Operator& op, Relaxation relaxation, int count,
                                 double range)
    : op_(op), relaxation_(std::move(relaxation)) {
  // An eigenvalue beyond the top would grow, and the estimate is from below.
  const double top = 1.1 * largest_eigenvalue(op, relaxation_);
  sweeps_ = first_kind(count, top, range);
  other_ = op.vector();
  image_ = op.vector();
  if (relaxation_.solve) solved_ = op.vector();
}

auto ChebyshevSweeps::first_kind(int count, double top, double range) -> std::vector<Sweep> {
  const double centre = top * (1 + 1 / range) / 2;
  const double radius = top - centre;
  std::vector<Sweep> sweeps{{0, 1 / centre}};
  double rho = radius / centre;
  for (int k = 1; k < count; ++k) {
    const double previous = std::exchange(rho, 1 / (2 * centre / radius - rho));
    sweeps.push_back({rho * previous, 2 * rho / radius});
  }
  return sweeps;
}

void ChebyshevSweeps::solve(const Vector& b, Vector& x) {
  weald::with_precision(op_.precision(), [&](auto zero) {
    using T = decltype(zero);
    if (relaxation_.solve) {
      sweep_blocks<T>(b, x, false);
    } else if (sweeps_.size() % 2 == 1) {
      sweep_points<T>(b, &x, &other_, false);
    } else {
      sweep_points<T>(b, &other_, &x, false);
    }
  });
}

void ChebyshevSweeps::improve(const Vector& b, Vector& x) {
  weald::with_precision(op_.precision(), [&](auto zero) {
    using T = decltype(zero);
    if (relaxation_.solve) {
      sweep_blocks<T>(b, x, true);
    } else {
      sweep_points<T>(b, &x, &other_, true);
      if (sweeps_.size() % 2 == 1) std::swap(x, other_);
    }
  });
}

const Vector& ChebyshevSweeps::residual(const Vector& b, const Vector& x) {
  weald::with_precision(op_.precision(), [&](auto zero) {
    const auto given = b.read<decltype(zero)>();
    const auto image = image_.write<decltype(zero)>();
    op_.apply(x, image_, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; ++i) image[i] = given[i] - image[i];
    });
  });
  return image_;
}

// The iterates take turns in two vectors. The first, or else the guess, lies in `present`.
template <class T>
void ChebyshevSweeps::sweep_points(const Vector& right_side, Vector* present, Vector* previous,
                                   bool has_guess) {
  using V = weald::Pack<T>;
  using weald::load;
  const auto b = right_side.read<T>();
  const auto scales = relaxation_.after.read<T>();
  const auto image = image_.read<T>();
  const auto start = [&](T* x, std::size_t first, std::size_t last) {
    const auto gain = static_cast<T>(sweeps_[0].gain);
    for (std::size_t i = first; i < last; ++i) x[i] = gain * scales[i] * b[i];
  };
  if (!has_guess && sweeps_.size() == 1) start(present->write<T>().data(), 0, b.size());

  const std::size_t first_applied = has_guess ? 0 : 1;
  for (std::size_t k = first_applied; k < sweeps_.size(); ++k) {
    const auto x = present->write<T>();
    const auto next = previous->write<T>();
    const auto momentum = static_cast<T>(sweeps_[k].momentum);
    const auto gain = static_cast<T>(sweeps_[k].gain);
    const auto before = [&](std::size_t first, std::size_t last) {
      if (!has_guess && k == 1) start(x.data(), first, last);
    };
    op_.apply(*present, image_, before, [&](std::size_t first, std::size_t last) {
      for (std::size_t i = first; i < last; i += weald::lanes_of<V>) {
        const V now = load<V>(&x[i]);
        const V moved = k == first_applied ? now : now - load<V>(&next[i]);
        const V residual = load<V>(&b[i]) - load<V>(&image[i]);
        weald::store(&next[i], now + momentum * moved + gain * load<V>(&scales[i]) * residual);
      }
    });
    std::swap(present, previous);
  }
}

// A sweep's update waits for the next application of the operator, which is about to read it.
template <class T>
void ChebyshevSweeps::sweep_blocks(const Vector& right_side, Vector& result, bool has_guess) {
  using V = weald::Pack<T>;
  using weald::load;
  constexpr int lanes = weald::lanes_of<V>;
  const auto b = right_side.read<T>();
  const auto x = result.write<T>();
  const auto steps = other_.write<T>();
  const auto image = image_.write<T>();
  const auto solved = solved_.read<T>();
  const DiagonalFactor<T> before(relaxation_.before);
  const DiagonalFactor<T> after(relaxation_.after);
  const auto update = [&](std::size_t k, std::size_t first, std::size_t last) {
    const auto momentum = static_cast<T>(sweeps_[k].momentum);
    const auto gain = static_cast<T>(sweeps_[k].gain);
    for (std::size_t i = first; i < last; i += lanes) {
      V step = gain * after(i, load<V>(&solved[i]));
      if (k > 0) step += momentum * load<V>(&steps[i]);
      if (k + 1 < sweeps_.size()) weald::store(&steps[i], step);
      weald::store(&x[i], k > 0 || has_guess ? load<V>(&x[i]) + step : step);
    }
  };

  for (std::size_t k = 0; k < sweeps_.size(); ++k) {
    if (k == 0 && !has_guess) {
      for (std::size_t i = 0; i < b.size(); i += lanes) {
        weald::store(&image[i], before(i, load<V>(&b[i])));
      }
    } else {
      op_.apply(
          result, image_,
          [&](std::size_t first, std::size_t last) {
            if (k > 0) update(k - 1, first, last);
          },
          [&](std::size_t first, std::size_t last) {
            for (std::size_t i = first; i < last; i += lanes) {
              weald::store(&image[i], before(i, load<V>(&b[i]) - load<V>(&image[i])));
            }
          });
    }
    relaxation_.solve(image_, solved_);
  }
  update(sweeps_.size() - 1, 0, b.size());
}

}  // namespace smoothing
