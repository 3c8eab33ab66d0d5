#include "run/machine.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <limits>
#include <vector>

#include <weald/simd.hpp>

#include "parallel/stopwatch.hpp"

namespace weald::engine {
namespace {

/// Of fused multiply-adds on the widest packs, in chains enough to hide their latency.
double peak_flops() {
  using V = Pack<double>;
  constexpr int chains = 12;
  constexpr int rounds = 200'000;
  volatile double opaque = 0.5;
  double best = 0;
  for (int trial = 0; trial < 150; ++trial) {
    const Stopwatch stopwatch;
    const V factor = opaque + V{};
    std::array<V, chains> sums{};
    for (int c = 0; c < chains; ++c) sums[c] = factor + c;
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
      for (V& sum : sums) sum = sum * factor + factor;
    }
    double total = 0;
    for (const V& sum : sums) {
      for (int lane = 0; lane < lanes_of<V>; ++lane) total += sum[lane];
    }
    opaque = total / (2 * chains * lanes_of<V>);
    best = std::max(best, 2.0 * chains * lanes_of<V> * rounds / stopwatch.seconds());
  }
  return best;
}

/// Of y += a x, on more than a core's share of any cache.
double memory_bandwidth() {
  constexpr std::size_t count = 1 << 24;
  const std::vector<double> x(count, 1);
  std::vector<double> y(count, 1);
  volatile double opaque = 0.5;
  double best = 0;
  for (int trial = 0; trial < 6; ++trial) {
    const Stopwatch stopwatch;
    const double factor = opaque;
    for (std::size_t i = 0; i < count; ++i) y[i] += factor * x[i];
    opaque = 1 / y[static_cast<std::size_t>(factor * (count - 1))];
    best = std::max(best, 3.0 * sizeof(double) * count / stopwatch.seconds());
  }
  return best;
}

/// The least over some trials. They last a moment, even where the ranks have to share a core.
double exchange_seconds(const World& world, std::size_t messages, std::size_t bytes) {
  constexpr int rounds = 8;
  constexpr double patience = 0.03;
  std::vector<char> outgoing(messages * bytes);
  std::vector<char> incoming(outgoing.size());
  std::vector<weald_message> sent(messages);
  std::vector<weald_message> received(messages);
  for (std::size_t m = 0; m < messages; ++m) {
    sent[m] = {1 - world.rank(), &outgoing[m * bytes], bytes};
    received[m] = {1 - world.rank(), &incoming[m * bytes], bytes};
  }
  world.exchange(sent, received);  // The first sets up the connection.
  const Stopwatch all_trials;
  double best = std::numeric_limits<double>::infinity();
  for (bool is_over = false; !is_over; is_over = world.any(all_trials.seconds() > patience)) {
    const Stopwatch stopwatch;
    for (int round = 0; round < rounds; ++round) {
      // As in a solver, the values are new each time, and so not in the receiver's cache.
      std::ranges::fill(outgoing, static_cast<char>(round));
      world.exchange(sent, received);
    }
    best = std::min(best, stopwatch.seconds() / rounds);
  }
  return world.max(best);
}

}  // namespace

std::string processor_name() {
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    const std::size_t colon = line.find(": ");
    if (line.starts_with("model name") && colon != std::string::npos) return line.substr(colon + 2);
  }
  return "unknown";
}

Json measure_machine() {
  return {
      {"processor", processor_name()}, {"flops", peak_flops()}, {"bandwidth", memory_bandwidth()}};
}

Json measure_network(const World& world) {
  if (world.size() != 2) throw Error(Fault::bad_input, "Start this on two ranks.");
  constexpr std::size_t many = 16;
  constexpr std::size_t large = 1 << 18;
  const double latency = exchange_seconds(world, 1, sizeof(double));
  const double burst = exchange_seconds(world, many, sizeof(double));
  return {{"latency", latency},
          {"gap", std::max(burst - latency, 0.0) / (many - 1)},
          {"bandwidth", large / exchange_seconds(world, 1, large)}};
}

}  // namespace weald::engine
