#include "subdomains.hpp"

#include <algorithm>
#include <unordered_map>

#include "messages.hpp"

namespace substructures {
namespace {

/// Collective.
std::vector<double> traces_at_degree_one(const weald::Operator& op) {
  const weald::ElementMatrices linear(op.coarsened(1, weald::Precision::full));
  std::vector<double> traces(linear.element_count());
  const int size = linear.positions();
  linear.for_each([&](int element, const double* matrix) {
    for (int i = 0; i < size; ++i) traces[element] += matrix[i * size + i];
  });
  return traces;
}

}  // namespace

template <class T>
std::vector<T> Subdomains::move_to_homes(const T* lent, std::size_t width) const {
  std::vector<T> guests(guest_count() * width);
  weald::Messages messages;
  send(messages, lent_.rank, lent, lent_.elements * width);
  T* next = guests.data();
  for (const Loan& loan : borrowed_) {
    receive(messages, loan.rank, next, loan.elements * width);
    next += loan.elements * width;
  }
  world_.exchange(messages);
  return guests;
}

template <class T>
void Subdomains::rehouse(std::vector<T>& values, std::size_t width) const {
  const std::vector<T> guests = move_to_homes(values.data(), width);
  values.erase(values.begin(), values.begin() + lent_.elements * width);
  values.insert(values.end(), guests.begin(), guests.end());
}

Subdomains::Subdomains(const weald::Operator& op, const Stretches& stretches)
    : world_(op.context().world()), matrices_(op), stiffnesses_(traces_at_degree_one(op)) {
  find_loans(stretches);
  number_guests();
  const std::size_t width = positions();
  hangs_.resize(matrices_.element_count() * width);
  for (int element = 0; element < matrices_.element_count(); ++element) {
    matrices_.hanging(element, &hangs_[element * width]);
  }
  rehouse(hangs_, width);
  rehouse(stiffnesses_, 1);
}

void Subdomains::find_loans(const Stretches& stretches) {
  const std::int64_t first = stretches.first_element_of_rank(world_.rank());
  const std::int64_t end = first + matrices_.element_count();
  if (first == end) return;
  std::int64_t subdomain = stretches.stretch_of(first);
  if (stretches.first_element(subdomain) < first) {
    const std::int64_t end_of_loan = std::min(end, stretches.first_element(subdomain + 1));
    lent_ = {stretches.home(subdomain++), static_cast<int>(end_of_loan - first)};
  }
  own_count_ = matrices_.element_count() - lent_.elements;
  first_global_element_ = first + lent_.elements;
  while (stretches.first_element(subdomain) < end) {
    starts_.push_back(
        static_cast<int>(stretches.first_element(++subdomain) - first_global_element_));
  }
  for (int rank = world_.rank() + 1, wanted = guest_count(); wanted > 0; ++rank) {
    const std::int64_t held =
        stretches.first_element_of_rank(rank + 1) - stretches.first_element_of_rank(rank);
    if (held == 0) continue;
    borrowed_.push_back({rank, static_cast<int>(std::min<std::int64_t>(wanted, held))});
    wanted -= borrowed_.back().elements;
  }
}

void Subdomains::number_guests() {
  std::vector<GuestNode> lent;
  for (int element = 0; element < lent_.elements; ++element) {
    for (const std::int32_t node : matrices_.nodes(element)) {
      lent.push_back({matrices_.global_number(node), {0, node}, matrices_.is_prescribed(node)});
    }
  }
  std::vector<GuestNode> arrived = move_to_homes(lent.data(), positions());
  if (arrived.empty()) return;

  std::unordered_map<std::int64_t, std::int32_t> known;
  for (int element = starts_[starts_.size() - 2]; element < own_count_; ++element) {
    for (const std::int32_t node : nodes(element)) known.try_emplace(global_number(node), node);
  }
  auto slot = arrived.begin();
  for (std::size_t lender = 0; lender < borrowed_.size(); ++lender) {
    const auto end = slot + static_cast<std::ptrdiff_t>(borrowed_[lender].elements) * positions();
    for (; slot != end; ++slot) {
      slot->origin.lender = static_cast<int>(lender);
      const auto [entry, is_new] = known.try_emplace(slot->number, node_count());
      if (is_new) guest_nodes_.push_back(*slot);
      nodes_of_guests_.push_back(entry->second);
    }
  }
}

weald::Span<const std::int32_t> Subdomains::nodes(int element) const {
  if (element < own_count_) return matrices_.nodes(lent_.elements + element);
  const std::size_t width = positions();
  return {&nodes_of_guests_[(element - own_count_) * width], width};
}

double Subdomains::moving_bytes() const {
  return static_cast<double>(lent_.elements + guest_count()) * positions() * positions() *
         sizeof(double);
}

void Subdomains::for_each_matrix(const std::function<void(int, double*)>& visit) const {
  const std::size_t width = static_cast<std::size_t>(positions()) * positions();
  std::vector<double> guests;
  {
    std::vector<double> lent(lent_.elements * width);
    matrices_.for_each(0, lent_.elements, [&](int element, const double* matrix) {
      std::copy_n(matrix, width, &lent[element * width]);
    });
    guests = move_to_homes(lent.data(), width);
  }
  world_.together([&] {
    matrices_.for_each(lent_.elements, matrices_.element_count(), [&](int element, double* matrix) {
      visit(element - lent_.elements, matrix);
    });
    for (int guest = 0; guest < guest_count(); ++guest)
      visit(own_count_ + guest, &guests[guest * width]);
  });
}

}  // namespace substructures
