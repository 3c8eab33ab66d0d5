#include "gathered_cholesky.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "messages.hpp"

namespace substructures {

GatheredCholesky::GatheredCholesky(const weald::World& world, const std::vector<Name>& names,
                                   const Cliques& cliques)
    : world_(world) {
  std::vector<std::size_t> sizes(cliques.count());
  for (int clique = 0; clique < cliques.count(); ++clique) sizes[clique] = cliques[clique].size();
  clique_sizes_ = gather_on_root(world, sizes);
  const std::vector<Name> all_names = gather_on_root(world, names, &starts_);
  std::vector<std::size_t> clique_starts;
  Cliques all;
  all.unknowns = gather_on_root(world, cliques.unknowns, &clique_starts);
  if (!world.is_root()) return;

  std::map<Name, std::int32_t> numbers;
  for (const Name& name : all_names) {
    places_.push_back(numbers.try_emplace(name, numbers.size()).first->second);
  }
  for (int rank = 0; rank < world.size(); ++rank) {
    for (std::size_t i = clique_starts[rank]; i < clique_starts[rank + 1]; ++i) {
      all.unknowns[i] = places_[starts_[rank] + all.unknowns[i]];
    }
  }
  for (const std::size_t size : clique_sizes_) all.starts.push_back(all.starts.back() + size);
  whole_.resize(numbers.size());
  factor_.emplace(std::move(all), static_cast<int>(numbers.size()), 0);
  for (std::int32_t& place : places_) place = factor_->place(place);
}

double GatheredCholesky::bytes() const {
  if (!factor_) return 0;
  double bytes = factor_->bytes() + factor_->working_bytes();
  for (const std::size_t size : clique_sizes_)
    bytes += static_cast<double>(size * size * sizeof(double));
  return bytes;
}

void GatheredCholesky::factorise(const std::vector<double>& matrices) {
  const std::vector<double> all = gather_on_root(world_, matrices);
  world_.on_root([&] {
    const double* matrix = all.data();
    for (const std::size_t size : clique_sizes_) {
      factor_->add(matrix);
      matrix += size * size;
    }
  });
}

void GatheredCholesky::solve(std::vector<double>& values, int components) {
  shares_.resize(places_.size() * components);
  weald::Messages inward;
  weald::Messages outward;
  send(inward, 0, values.data(), values.size());
  receive(outward, 0, values.data(), values.size());
  const int ranks = factor_ ? world_.size() : 0;
  for (int rank = 0; rank < ranks; ++rank) {
    double* share = shares_.data() + starts_[rank] * components;
    const std::size_t count = (starts_[rank + 1] - starts_[rank]) * components;
    receive(inward, rank, share, count);
    send(outward, rank, share, count);
  }
  const auto for_shares = [&](int component, auto visit) {
    for (int rank = 0; rank < ranks; ++rank) {
      const std::size_t count = starts_[rank + 1] - starts_[rank];
      double* share = shares_.data() + starts_[rank] * components + component * count;
      for (std::size_t i = 0; i < count; ++i) visit(share[i], whole_[places_[starts_[rank] + i]]);
    }
  };

  world_.exchange(inward);
  for (int component = 0; factor_ && component < components; ++component) {
    std::fill(whole_.begin(), whole_.end(), 0.0);
    for_shares(component, [](double share, double& whole) { whole += share; });
    factor_->condense(whole_.data());
    factor_->extend(whole_.data());
    for_shares(component, [](double& share, double whole) { share = whole; });
  }
  world_.exchange(outward);
}

}  // namespace substructures
