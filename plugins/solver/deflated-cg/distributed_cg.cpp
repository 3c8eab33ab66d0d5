#include "distributed_cg.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "../substructures/messages.hpp"

namespace deflation {
namespace {

using substructures::receive;
using substructures::send;
using Letters = std::map<int, std::vector<std::int64_t>>;

/// Collective. From lists by their addressees to lists by their senders.
Letters deliver(const weald::World& world, const Letters& outgoing) {
  struct Envelope {
    int from, to;
    std::size_t count;
  };
  std::vector<Envelope> mine;
  weald::Messages messages;
  for (const auto& [rank, list] : outgoing) {
    mine.push_back({world.rank(), rank, list.size()});
    send(messages, rank, list.data(), list.size());
  }
  Letters incoming;
  for (const auto& [from, to, count] : world.gather_all(mine)) {
    if (to != world.rank()) continue;
    incoming[from].resize(count);
    receive(messages, from, incoming[from].data(), count);
  }
  world.exchange(messages);
  return incoming;
}

}  // namespace

DistributedCg::DistributedCg(const weald::World& world, const substructures::Stretches& groups,
                             const CoarseMatrix& matrix, int components)
    : world_(world),
      size_(matrix.groups.size()),
      components_(components),
      most_iterations_(2 * groups.count() + 10) {
  find_neighbours(groups, matrix.groups);
  assemble_rows(matrix);
  weights_.assign(components * size_, 1);
  sum_shared(weights_);
  for (double& weight : weights_) weight = 1 / weight;
  sum_shared(inverse_diagonal_);
  for (double& entry : inverse_diagonal_) entry = entry > 0 ? 1 / entry : 0;
}

// Each rank tells the home of each of its groups, which tells each rank of all the others.
void DistributedCg::find_neighbours(const substructures::Stretches& groups,
                                    const std::vector<std::int64_t>& numbers) {
  Letters claims;
  for (const std::int64_t group : numbers) claims[groups.home(group)].push_back(group);
  std::map<std::int64_t, std::vector<int>> holders;
  for (const auto& [rank, list] : deliver(world_, claims)) {
    for (const std::int64_t group : list) holders[group].push_back(rank);
  }
  Letters answers;
  for (const auto& [group, ranks] : holders) {
    if (ranks.size() == 1) continue;
    for (const int rank : ranks) {
      for (const int other : ranks) answers[rank].insert(answers[rank].end(), {group, other});
    }
  }
  std::map<int, std::vector<std::int32_t>> common;
  for (const auto& [home, pairs] : deliver(world_, answers)) {
    for (std::size_t i = 0; i < pairs.size(); i += 2) {
      const auto place = std::lower_bound(numbers.begin(), numbers.end(), pairs[i]);
      common[static_cast<int>(pairs[i + 1])].push_back(
          static_cast<std::int32_t>(place - numbers.begin()));
    }
  }
  for (const auto& [rank, list] : common) {
    const std::vector<double> room(components_ * list.size());
    neighbours_.push_back({rank, list, room, room});
  }
}

// Leaves this rank's share of the diagonal in inverse_diagonal_.
void DistributedCg::assemble_rows(const CoarseMatrix& matrix) {
  std::vector<std::map<std::int32_t, double>> rows(size_);
  const double* entry = matrix.entries.data();
  for (int clique = 0; clique < matrix.cliques.count(); ++clique) {
    for (const std::int32_t row : matrix.cliques[clique]) {
      for (const std::int32_t column : matrix.cliques[clique]) rows[row][column] += *entry++;
    }
  }
  row_starts_ = {0};
  inverse_diagonal_.resize(components_ * size_);
  for (std::size_t row = 0; row < size_; ++row) {
    for (const auto& [column, value] : rows[row]) {
      columns_.push_back(column);
      entries_.push_back(value);
    }
    row_starts_.push_back(columns_.size());
    for (int c = 0; c < components_; ++c)
      inverse_diagonal_[c * size_ + row] = rows[row][static_cast<std::int32_t>(row)];
  }
}

void DistributedCg::sum_shared(Coarse& values) {
  const auto for_shared = [&](const Neighbour& neighbour, auto visit) {
    std::size_t slot = 0;
    for (int c = 0; c < components_; ++c) {
      for (const std::int32_t group : neighbour.groups) visit(values[c * size_ + group], slot++);
    }
  };
  weald::Messages messages;
  for (Neighbour& neighbour : neighbours_) {
    for_shared(neighbour, [&](double value, std::size_t slot) { neighbour.sent[slot] = value; });
    send(messages, neighbour.rank, neighbour.sent.data(), neighbour.sent.size());
    receive(messages, neighbour.rank, neighbour.received.data(), neighbour.received.size());
  }
  world_.exchange(messages);
  for (const Neighbour& neighbour : neighbours_)
    for_shared(neighbour, [](double& value, std::size_t) { value = 0; });
  for (const Neighbour& neighbour : neighbours_) {
    for_shared(neighbour,
               [&](double& value, std::size_t slot) { value += neighbour.received[slot]; });
  }
}

void DistributedCg::multiply(const Coarse& input, Coarse& output) const {
  output.resize(input.size());
  for (std::size_t first = 0; first < input.size(); first += size_) {
    for (std::size_t row = 0; row < size_; ++row) {
      double sum = 0;
      for (std::size_t k = row_starts_[row]; k < row_starts_[row + 1]; ++k)
        sum += entries_[k] * input[first + columns_[k]];
      output[first + row] = sum;
    }
  }
}

// Latency is nearly all of the cost, so this is the form with one reduction an iteration.
void DistributedCg::solve(Coarse& values, double enough) {
  const std::size_t count = values.size();
  r_ = values;
  sum_shared(r_);
  for (Coarse* vector : {&values, &z_, &p_, &s_}) vector->assign(count, 0);
  double rho = 0;
  double curvature = 0;
  for (std::int64_t iteration = 0; iteration < most_iterations_; ++iteration) {
    for (std::size_t i = 0; i < count; ++i) z_[i] = inverse_diagonal_[i] * r_[i];
    multiply(z_, w_);
    std::array<double, 2> sums{};
    auto& [rz, wz] = sums;
    for (std::size_t i = 0; i < count; ++i) {
      rz += weights_[i] * r_[i] * z_[i];
      wz += w_[i] * z_[i];
    }
    world_.sum_each(sums);
    if (iteration == 0) enough = std::max(enough, 1e-24 * rz);
    const double beta = iteration == 0 ? 0 : rz / rho;
    rho = rz;
    curvature = wz - beta * beta * curvature;
    if (!(rho > enough && curvature > 0)) break;
    sum_shared(w_);
    const double alpha = rho / curvature;
    for (std::size_t i = 0; i < count; ++i) {
      p_[i] = z_[i] + beta * p_[i];
      s_[i] = w_[i] + beta * s_[i];
      values[i] += alpha * p_[i];
      r_[i] -= alpha * s_[i];
    }
  }
}

}  // namespace deflation
