// The mean of a scalar over the domain, for problems that fix it only up to a constant.
#pragma once

#include <numeric>

#include <weald/context.hpp>

namespace weald {

/// All calls are collective. For use until the next rebuild().
class VolumeMean {
public:
  explicit VolumeMean(const Context& context) : weights_(context.space().vector()) {
    const Mesh mesh = context.mesh();
    Sampler nodes = Sampler::of_nodes(mesh.dimension(), mesh.degree());
    for (int element = 0; element < mesh.element_count(); ++element) {
      mesh.place(nodes, element);
      context.space().scatter_add(weights_, element, nodes.weights());
      volume_ = std::accumulate(nodes.weights(), nodes.weights() + nodes.size(), volume_);
    }
    weights_.sum_shared();
    volume_ = context.world().sum(volume_);
  }

  double volume() const { return volume_; }
  /// The integral of each basis function.
  const Vector& weights() const { return weights_; }

  void remove_from(Vector& field) const {
    const double mean = weights_.dot(field) / volume_;
    const std::size_t nodes = field.layout().nodes;
    const auto values = field.write();
    for (std::size_t i = 0; i < nodes; ++i) values[i] -= mean;
  }

private:
  Vector weights_;
  double volume_ = 0;
};

}  // namespace weald
