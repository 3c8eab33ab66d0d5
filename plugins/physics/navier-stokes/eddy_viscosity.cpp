#include "eddy_viscosity.hpp"

#include <algorithm>
#include <array>

namespace navier_stokes {

using eddy_models::stretch_squared;
using eddy_models::Tensor;
using eddy_models::vreman;
using eddy_models::wale;
using transport::V;
using weald::Batch;
using weald::Vector;
using weald::vectors;

EddyViscosity::EddyViscosity(const weald::Context& context, const weald::Options& choice,
                             const transport::Calculus& calculus)
    : context_(context),
      calculus_(&calculus),
      slopes_(std::size_t{12} * calculus.size()),
      fluxes_(std::size_t{9} * calculus.size()),
      nodes_(weald::Sampler::of_nodes(calculus.dimension(), context.mesh().degree())),
      velocity_(std::size_t{3} * calculus.size()),
      gradient_(fluxes_.size()) {
  const bool is_name = choice.alternative() == "name";
  const bool is_wale = (is_name ? choice.text() : choice.text("type")) == "wale";
  model_ = {is_wale, is_wale ? 0.325 : 0.07, 2.0 / context.mesh().degree()};
  if (is_name) return;
  if (choice.has("constant")) model_.constant = choice.number("constant");
  prandtl_ = choice.number("prandtl");
}

void EddyViscosity::values(const Vector& u, int element, double* values) {
  const int size = nodes_.size();
  context_.mesh().place(nodes_, element);
  context_.space().gather(u, element, velocity_.data());
  transport::with_dimension(calculus_->dimension(), [&](auto dim) {
    constexpr int Dim = dim;
    for (int i = 0; i < Dim; ++i) nodes_.gradient(&velocity_[i * size], &gradient_[i * Dim * size]);
    for (int q = 0; q < size; ++q) {
      // The cofactors' own cofactors are the tangents, times the determinant.
      const weald::Jacobian& map = nodes_.jacobian(q);
      const auto tangents = weald::Jacobian::of_tangents(3, map.cofactors).cofactors;
      Tensor<double, Dim> a{}, slopes{};
      for (int i = 0; i < Dim; ++i) {
        for (int j = 0; j < Dim; ++j) {
          a[i][j] = gradient_[(i * Dim + j) * size + q];
          for (int d = 0; d < Dim; ++d) slopes[i][d] += a[i][j] * tangents[d][j] / map.determinant;
        }
      }
      values[q] = model_.is_wale ? wale<Dim>(model_, a, stretch_squared<Dim>(map.determinant))
                                 : vreman<Dim>(model_, a, slopes);
    }
  });
}

template <int Dim, class Visit>
void EddyViscosity::for_nodes(const Batch& batch, Visit visit) {
  const Batch::Geometry<Dim> map = batch.geometry<Dim>();
  const int size = calculus_->size();
  for (int i = 0; i < Dim; ++i) {
    calculus_->slopes(batch.input(0) + i * size, &slopes_[i * Dim * size]);
  }
  V inverse{}, stretch{};
  for (int q = 0; q < size; ++q) {
    if (q == 0 || !batch.is_affine()) {
      inverse = 1 / map.determinant(q);
      if (model_.is_wale) stretch = stretch_squared<Dim>(map.determinant(q));
    }
    Tensor<V, Dim> a, slopes;
    for (int i = 0; i < Dim; ++i) {
      const V* own = &slopes_[i * Dim * size];
      for (int j = 0; j < Dim; ++j) {
        slopes[i][j] = own[j * size + q];
        a[i][j] = inverse * transport::scaled_derivative(map, j, own, size, q);
      }
    }
    visit(q, a, model_.is_wale ? wale<Dim>(model_, a, stretch) : vreman<Dim>(model_, a, slopes));
  }
}

void EddyViscosity::find_stress(const Vector& u, Vector& result) {
  const weald::Timer timer(context_, "les");
  const int size = calculus_->size();
  transport::with_dimension(calculus_->dimension(), [&](auto dim) {
    constexpr int Dim = dim;
    for_batches(context_.space(), vectors(u), vectors(result), [&](const Batch& batch) {
      const Batch::Geometry<Dim> map = batch.geometry<Dim>();
      for_nodes<Dim>(batch, [&](int q, const Tensor<V, Dim>& a, V viscosity) {
        const V factor = -calculus_->weights()[q] * viscosity;
        for (int i = 0; i < Dim; ++i) {
          for (int d = 0; d < Dim; ++d) {
            V sum{};
            for (int j = 0; j < Dim; ++j) sum += map.cofactor(q, d, j) * (a[i][j] + a[j][i]);
            fluxes_[(i * Dim + d) * size + q] = factor * sum;
          }
        }
      });
      for (int i = 0; i < Dim; ++i) {
        calculus_->slopes_transposed(&fluxes_[i * Dim * size], batch.output(0) + i * size);
      }
    });
  });
}

void EddyViscosity::find_flux(const Vector& u, const Vector& scalar, Vector& result) {
  const weald::Timer timer(context_, "les");
  const int size = calculus_->size();
  V* slopes = &slopes_[9 * size];
  transport::with_dimension(calculus_->dimension(), [&](auto dim) {
    constexpr int Dim = dim;
    for_batches(context_.space(), vectors(u, scalar), vectors(result), [&](const Batch& batch) {
      const Batch::Geometry<Dim> map = batch.geometry<Dim>();
      calculus_->slopes(batch.input(1), slopes);
      for_nodes<Dim>(batch, [&](int q, const Tensor<V, Dim>& /*a*/, V viscosity) {
        const V factor = -calculus_->weights()[q] / prandtl_ * viscosity / map.determinant(q);
        std::array<V, Dim> flux;
        for (int i = 0; i < Dim; ++i) {
          flux[i] = factor * transport::scaled_derivative(map, i, slopes, size, q);
        }
        for (int d = 0; d < Dim; ++d) {
          fluxes_[d * size + q] = transport::contravariant(map, d, flux.data(), 1, 0);
        }
      });
      calculus_->slopes_transposed(fluxes_.data(), batch.output(0));
    });
  });
}

// The second derivative's largest eigenvalue is about 6 over the squared spacing of the nodes, and
// a disturbance feels twice the viscosity, which grows with it. The method bears a damping of 0.95
// in a step: twice the usual CFL number.
double EddyViscosity::rate(const Vector& u) {
  const weald::Timer timer(context_, "les");
  const int size = calculus_->size();
  V largest{};
  transport::with_dimension(calculus_->dimension(), [&](auto dim) {
    constexpr int Dim = dim;
    for_batches(context_.space(), vectors(u), vectors(), [&](const Batch& batch) {
      const Batch::Geometry<Dim> map = batch.geometry<Dim>();
      for_nodes<Dim>(batch, [&](int q, const Tensor<V, Dim>& /*a*/, V viscosity) {
        V sum{};
        for (int d = 0; d < Dim; ++d) {
          for (int i = 0; i < Dim; ++i) {
            const V part = map.cofactor(q, d, i) * calculus_->inverse_spacings()[d * size + q];
            sum += part * part;
          }
        }
        const V determinant = map.determinant(q);
        largest = weald::lane_max(largest, viscosity * sum / (determinant * determinant));
      });
    });
  });
  return 3 * std::max(2.0, 1 / prandtl_) * transport::largest_of(context_.world(), largest);
}

}  // namespace navier_stokes
