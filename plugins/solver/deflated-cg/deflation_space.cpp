#include "deflation_space.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

namespace deflation {

DeflationSpace::DeflationSpace(const weald::Operator& op, const substructures::Stretches& groups,
                               CoarseMatrix& matrix)
    : layout_(op.vector().layout()) {
  const weald::ElementMatrices elements(op);
  assign_nodes(op, elements, groups, matrix.groups);
  const std::int64_t first = op.context().mesh().first_element();
  std::vector<Entry> entries;
  elements.for_each([&](int element, const double* element_matrix) {
    add_element(elements.nodes(element), element_matrix, entries);
    if (element + 1 == elements.element_count() ||
        groups.stretch_of(first + element + 1) != groups.stretch_of(first + element)) {
      close_group(entries, matrix);
    }
  });
}

void DeflationSpace::assign_nodes(const weald::Operator& op, const weald::ElementMatrices& elements,
                                  const substructures::Stretches& groups,
                                  std::vector<std::int64_t>& numbers) {
  const std::int64_t first = op.context().mesh().first_element();
  weald::Vector labels = op.vector();
  op.context().space().assign(labels, [&](int element, double* values) {
    std::fill_n(values, layout_.components * elements.positions(),
                static_cast<double>(groups.stretch_of(first + element)));
  });
  const auto label = labels.read();
  for (std::size_t node = 0; node < layout_.nodes; ++node) {
    if (!elements.is_prescribed(node)) numbers.push_back(static_cast<std::int64_t>(label[node]));
  }
  std::sort(numbers.begin(), numbers.end());
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  numbers.shrink_to_fit();
  group_count_ = numbers.size();
  group_of_.assign(layout_.nodes, -1);
  for (std::size_t node = 0; node < layout_.nodes; ++node) {
    if (elements.is_prescribed(node)) continue;
    const auto place =
        std::lower_bound(numbers.begin(), numbers.end(), static_cast<std::int64_t>(label[node]));
    group_of_[node] = static_cast<std::int32_t>(place - numbers.begin());
  }
}

// Inside a group the rows of a Laplacian sum to zero, so most of A W is round-off, and is left out.
// One entry stays for each group, which so finds its way into a clique.
void DeflationSpace::add_element(weald::Span<const std::int32_t> nodes, const double* matrix,
                                 std::vector<Entry>& entries) const {
  const std::size_t size = nodes.size();
  std::vector<std::int32_t> done;
  std::vector<double> sums(size);
  for (std::size_t first = 0; first < size; ++first) {
    const std::int32_t group = group_of_[nodes[first]];
    if (group < 0 || std::find(done.begin(), done.end(), group) != done.end()) continue;
    done.push_back(group);
    std::fill(sums.begin(), sums.end(), 0.0);
    for (std::size_t j = first; j < size; ++j) {
      if (group_of_[nodes[j]] != group) continue;
      for (std::size_t i = 0; i < size; ++i) sums[i] += matrix[j * size + i];
    }
    entries.push_back({group, nodes[first], 0});
    for (std::size_t i = 0; i < size; ++i) {
      if (group_of_[nodes[i]] < 0 || std::abs(sums[i]) <= 1e-14 * matrix[i * size + i]) continue;
      entries.push_back({group, nodes[i], sums[i]});
    }
  }
}

void DeflationSpace::close_group(std::vector<Entry>& entries, CoarseMatrix& matrix) {
  const auto is_before = [](const Entry& a, const Entry& b) {
    return std::tie(a.group, a.node) < std::tie(b.group, b.node);
  };
  std::stable_sort(entries.begin(), entries.end(), is_before);
  std::vector<std::int32_t> clique;
  const std::size_t first_image = images_.size();
  for (const Entry& entry : entries) {
    if (clique.empty() || clique.back() != entry.group) clique.push_back(entry.group);
    if (images_.size() > first_image && !is_before(images_.back(), entry)) {
      images_.back().value += entry.value;
    } else if (entry.value != 0) {
      images_.push_back(entry);
    }
  }
  entries.clear();

  const auto place = [&](std::int32_t group) -> std::size_t {
    return std::lower_bound(clique.begin(), clique.end(), group) - clique.begin();
  };
  const std::size_t first_entry = matrix.entries.size();
  matrix.entries.resize(first_entry + clique.size() * clique.size());
  for (std::size_t i = first_image; i < images_.size(); ++i) {
    const auto& [group, node, value] = images_[i];
    matrix.entries[first_entry + place(group) * clique.size() + place(group_of_[node])] += value;
  }
  matrix.cliques.unknowns.insert(matrix.cliques.unknowns.end(), clique.begin(), clique.end());
  matrix.cliques.close();
}

void DeflationSpace::restrict_to(const weald::Vector& r, Coarse& sums) const {
  const auto values = r.read();
  sums.assign(layout_.components * group_count_, 0);
  for (int c = 0; c < layout_.components; ++c) {
    const double* from = values.component(c);
    double* to = sums.data() + c * group_count_;
    for (std::size_t node = 0; node < layout_.owned; ++node) {
      if (group_of_[node] >= 0) to[group_of_[node]] += from[node];
    }
  }
}

void DeflationSpace::subtract_restricted_image(const weald::Vector& z, Coarse& sums) const {
  const auto values = z.read();
  for (int c = 0; c < layout_.components; ++c) {
    const double* from = values.component(c);
    for (auto entry = images_.begin(); entry != images_.end();) {
      const std::int32_t group = entry->group;
      double sum = 0;
      for (; entry != images_.end() && entry->group == group; ++entry)
        sum += entry->value * from[entry->node];
      sums[c * group_count_ + group] -= sum;
    }
  }
}

void DeflationSpace::prolong_add(const Coarse& d, weald::Vector& z) const {
  const auto values = z.write();
  for (int c = 0; c < layout_.components; ++c) {
    const double* from = d.data() + c * group_count_;
    double* to = values.component(c);
    for (std::size_t node = 0; node < layout_.nodes; ++node) {
      if (group_of_[node] >= 0) to[node] += from[group_of_[node]];
    }
  }
}

void DeflationSpace::image_of(const Coarse& d, weald::Vector& image) const {
  image.set_zero();
  {
    const auto values = image.write();
    for (int c = 0; c < layout_.components; ++c) {
      for (const auto& [group, node, value] : images_)
        values.component(c)[node] += value * d[c * group_count_ + group];
    }
  }
  image.sum_shared();
}

}  // namespace deflation
