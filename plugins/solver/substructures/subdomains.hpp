// The subdomains that begin on this rank, with their elements from later ranks.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include <weald/element_matrices.hpp>

#include "stretches.hpp"

namespace substructures {

/// Elements are numbered from the first of the first subdomain, and the guests from other ranks
/// come last. Nodes are numbered as in vectors, and those that only guests have come after them.
class Subdomains {
public:
  /// A rank, and how many of its first elements it lends.
  struct Loan {
    int rank;
    int elements;
  };
  /// Where a guest's node is in the vectors of a lender.
  struct Origin {
    int lender;  ///< into borrowed()
    std::int32_t node;
  };

  /// Collective.
  Subdomains(const weald::Operator& op, const Stretches& stretches);

  const weald::World& world() const { return world_; }
  /// What this rank gives to the home of a subdomain that began earlier: perhaps no elements.
  const Loan& lent() const { return lent_; }
  const std::vector<Loan>& borrowed() const { return borrowed_; }

  /// The first element of each subdomain, and then the number of elements.
  const std::vector<int>& starts() const { return starts_; }
  int element_count() const { return starts_.back(); }
  std::int64_t global_element(int element) const { return first_global_element_ + element; }
  int positions() const { return matrices_.positions(); }
  weald::Span<const std::int32_t> nodes(int element) const;
  const std::uint8_t* hangs(int element) const {
    return &hangs_[static_cast<std::size_t>(element) * positions()];
  }
  /// The trace of the element's matrix at degree 1.
  double stiffness(int element) const { return stiffnesses_[element]; }

  std::size_t node_count() const { return matrices_.node_count() + guest_nodes_.size(); }
  bool is_guest(std::size_t node) const { return node >= matrices_.node_count(); }
  const Origin& origin(std::size_t node) const { return guest(node).origin; }
  std::int64_t global_number(std::size_t node) const {
    return is_guest(node) ? guest(node).number : matrices_.global_number(node);
  }
  bool is_prescribed(std::size_t node) const {
    return is_guest(node) ? guest(node).is_prescribed : matrices_.is_prescribed(node);
  }

  /// What for_each_matrix() needs for the matrices that move.
  double moving_bytes() const;
  /// Collective. Calls `visit(element, matrix)` in order. If that throws on a rank, all throw.
  void for_each_matrix(const std::function<void(int, double*)>& visit) const;

private:
  struct GuestNode {
    std::int64_t number;
    Origin origin;
    bool is_prescribed;
  };

  const GuestNode& guest(std::size_t node) const {
    return guest_nodes_[node - matrices_.node_count()];
  }
  int guest_count() const { return element_count() - own_count_; }

  void find_loans(const Stretches& stretches);
  void number_guests();
  /// Collective. From `width` values for each lent element to those of the guests.
  template <class T>
  std::vector<T> move_to_homes(const T* lent, std::size_t width) const;
  /// Collective. The same, from all the elements that this rank holds to all that it works on.
  template <class T>
  void rehouse(std::vector<T>& values, std::size_t width) const;

  weald::World world_;
  weald::ElementMatrices matrices_;
  Loan lent_{0, 0};
  std::vector<Loan> borrowed_;
  int own_count_ = 0;  // the elements that are not lent
  std::int64_t first_global_element_ = 0;
  std::vector<int> starts_{0};
  std::vector<std::int32_t> nodes_of_guests_;  // [guest][position]
  std::vector<GuestNode> guest_nodes_;
  std::vector<std::uint8_t> hangs_;
  std::vector<double> stiffnesses_;
};

}  // namespace substructures
