#include "node_link.hpp"

#include "messages.hpp"

namespace substructures {

NodeLink::NodeLink(const Subdomains& subdomains, const std::vector<std::int32_t>& nodes)
    : world_(subdomains.world()), nodes_(nodes), to_home_{subdomains.lent().rank, {}, {}} {
  for (const Subdomains::Loan& loan : subdomains.borrowed())
    to_lenders_.push_back({loan.rank, {}, {}});
  std::vector<std::vector<std::int32_t>> wanted(to_lenders_.size());
  for (std::size_t copy = 0; copy < nodes.size(); ++copy) {
    if (!subdomains.is_guest(nodes[copy])) continue;
    const Subdomains::Origin& origin = subdomains.origin(nodes[copy]);
    wanted[origin.lender].push_back(origin.node);
    to_lenders_[origin.lender].indices.push_back(static_cast<std::int32_t>(copy));
    nodes_[copy] = -1;
  }

  std::vector<std::size_t> counts(wanted.size());
  weald::Messages sizes;
  weald::Messages lists;
  for (std::size_t lender = 0; lender < wanted.size(); ++lender) {
    counts[lender] = wanted[lender].size();
    send(sizes, to_lenders_[lender].rank, &counts[lender], 1);
    send(lists, to_lenders_[lender].rank, wanted[lender].data(), counts[lender]);
  }
  std::size_t asked = 0;
  if (subdomains.lent().elements > 0) receive(sizes, to_home_.rank, &asked, 1);
  world_.exchange(sizes);
  to_home_.indices.resize(asked);
  receive(lists, to_home_.rank, to_home_.indices.data(), asked);
  world_.exchange(lists);
}

void NodeLink::fetch(const weald::Vector& vector, std::vector<double>& values) {
  const int components = vector.components();
  const auto entries = vector.read();
  values.resize(components * nodes_.size());
  to_home_.buffer.clear();
  for (int c = 0; c < components; ++c) {
    const double* from = entries.component(c);
    double* to = values.data() + c * nodes_.size();
    for (const std::int32_t node : to_home_.indices) to_home_.buffer.push_back(from[node]);
    for (std::size_t copy = 0; copy < nodes_.size(); ++copy) {
      if (nodes_[copy] >= 0) to[copy] = from[nodes_[copy]];
    }
  }
  weald::Messages messages;
  send(messages, to_home_.rank, to_home_.buffer.data(), to_home_.buffer.size());
  for (Route& route : to_lenders_) {
    route.buffer.resize(components * route.indices.size());
    receive(messages, route.rank, route.buffer.data(), route.buffer.size());
  }
  world_.exchange(messages);
  for (const Route& route : to_lenders_) {
    const double* value = route.buffer.data();
    for (int c = 0; c < components; ++c) {
      for (const std::int32_t copy : route.indices) values[c * nodes_.size() + copy] = *value++;
    }
  }
}

void NodeLink::assemble(const std::vector<double>& values, weald::Vector& vector) {
  const int components = vector.components();
  weald::Messages messages;
  for (Route& route : to_lenders_) {
    route.buffer.clear();
    for (int c = 0; c < components; ++c) {
      for (const std::int32_t copy : route.indices)
        route.buffer.push_back(values[c * nodes_.size() + copy]);
    }
    send(messages, route.rank, route.buffer.data(), route.buffer.size());
  }
  to_home_.buffer.resize(components * to_home_.indices.size());
  receive(messages, to_home_.rank, to_home_.buffer.data(), to_home_.buffer.size());
  world_.exchange(messages);

  vector.set_zero();
  {
    const auto entries = vector.write();
    const double* value = to_home_.buffer.data();
    for (int c = 0; c < components; ++c) {
      const double* from = values.data() + c * nodes_.size();
      double* to = entries.component(c);
      for (const std::int32_t node : to_home_.indices) to[node] += *value++;
      for (std::size_t copy = 0; copy < nodes_.size(); ++copy) {
        if (nodes_[copy] >= 0) to[nodes_[copy]] += from[copy];
      }
    }
  }
  vector.sum_shared();
}

}  // namespace substructures
