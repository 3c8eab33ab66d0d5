#include "observe/timers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <sstream>

namespace weald::engine {
namespace {

/// Collective. This rank's figures for each of the root's names in turn, and zeros where it has
/// none.
template <std::size_t count>
std::vector<double> by_the_roots_names(
    const World& world,
    const std::vector<std::pair<std::string, std::array<double, count>>>& mine) {
  std::string names;
  for (const auto& [name, figures] : mine) names += name + '\0';
  world.broadcast(names);
  std::map<std::string, std::array<double, count>> known(mine.begin(), mine.end());
  std::vector<double> all;
  std::istringstream list(names);
  for (std::string name; std::getline(list, name, '\0');) {
    all.insert(all.end(), known[name].begin(), known[name].end());
  }
  return all;
}

}  // namespace

void Timers::start(std::string_view name) {
  const std::vector<std::size_t>& children = nodes_[current_].children;
  const auto known =
      std::ranges::find_if(children, [&](std::size_t child) { return nodes_[child].name == name; });
  if (known != children.end()) {
    current_ = *known;
  } else {
    nodes_[current_].children.push_back(nodes_.size());
    nodes_.push_back({std::string(name), current_, {}, 0, 0, {}});
    current_ = nodes_.size() - 1;
  }
  MPI_Pcontrol(1, nodes_[current_].name.c_str());
  nodes_[current_].at_start = world_.effort().usage().traffic;
  nodes_[current_].running = {};
}

void Timers::stop() {
  Node& node = nodes_[current_];
  node.seconds += node.running.seconds();
  ++node.calls;
  MPI_Pcontrol(-1, node.name.c_str());
  const Traffic& now = world_.effort().usage().traffic;
  for (const auto part :
       {&Traffic::waiting, &Traffic::messages, &Traffic::bytes, &Traffic::reductions}) {
    node.traffic.*part += now.*part - node.at_start.*part;
  }
  current_ = node.parent;
}

std::string Timers::path(std::size_t node) const {
  std::string path;
  for (; node != 0; node = nodes_[node].parent) path.insert(0, "/" + nodes_[node].name);
  return path;
}

Json Timers::tree() const {
  enum Figure : std::uint8_t { seconds, square, waiting, messages, bytes, reductions, figures };
  std::vector<std::pair<std::string, std::array<double, figures>>> mine;
  mine.reserve(nodes_.size());
  for (const Node& it : nodes_) {
    mine.push_back({path(mine.size()),
                    {it.seconds, it.seconds * it.seconds, it.traffic.waiting, it.traffic.messages,
                     it.traffic.bytes, it.traffic.reductions}});
  }
  std::vector<double> sums = by_the_roots_names(world_, mine);
  std::vector<double> least = sums;
  std::vector<double> most = sums;
  world_.reduce(Reduction::sum, sums);
  world_.reduce(Reduction::min, least);
  world_.reduce(Reduction::max, most);
  if (!world_.is_root()) return {};

  std::vector<Json> built(nodes_.size());
  for (std::size_t node = nodes_.size(); node-- > 0;) {
    const std::size_t row = node * figures;
    const auto mean = [&](Figure figure) { return sums[row + figure] / world_.size(); };
    built[node] = {
        {"name", nodes_[node].name},
        {"calls", nodes_[node].calls},
        {"min", least[row]},
        {"mean", mean(seconds)},
        {"max", most[row]},
        {"deviation", std::sqrt(std::max(mean(square) - mean(seconds) * mean(seconds), 0.0))},
        {"waiting", mean(waiting)},
        {"messages", mean(messages)},
        {"bytes", mean(bytes)},
        {"reductions", mean(reductions)},
        {"children", Json::array()}};
    for (const std::size_t child : nodes_[node].children) {
      built[node]["children"].push_back(std::move(built[child]));
    }
  }
  return built[0]["children"];
}

Json Timers::kernels() const {
  const std::vector<KernelUsage> kernels = world_.effort().usage().kernels;
  std::vector<std::pair<std::string, std::array<double, 3>>> mine;
  mine.reserve(kernels.size());
  for (const KernelUsage& it : kernels) {
    mine.push_back({it.name, {it.seconds, it.work.flops, it.work.bytes}});
  }
  std::vector<double> sums = by_the_roots_names(world_, mine);
  world_.reduce(Reduction::sum, sums);
  Json list = Json::array();
  for (std::size_t k = 0; world_.is_root() && k < kernels.size(); ++k) {
    list.push_back({{"name", kernels[k].name},
                    {"precision", kernels[k].work.is_single ? "single" : "double"},
                    {"calls", static_cast<std::int64_t>(kernels[k].calls)},
                    {"seconds", sums[3 * k]},
                    {"flops", sums[3 * k + 1]},
                    {"bytes", sums[3 * k + 2]}});
  }
  return list;
}

Json Timers::exchanges() const {
  Json counts = Json::object();
  for (std::size_t method = 0; method < carriage_names.size(); ++method) {
    const auto count = static_cast<std::int64_t>(world_.effort().usage().exchanges[method]);
    if (count > 0) counts[std::string(carriage_names[method])] = count;
  }
  return counts;
}

}  // namespace weald::engine
