#include "substructures.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "pieces.hpp"
#include "sizing.hpp"

namespace substructures {
namespace {

/// Doubles the largest entry of a diagonal.
void add_spring(double* matrix, std::size_t size) {
  double* largest = matrix;
  for (std::size_t i = 0; i < size; ++i) {
    if (matrix[i * size + i] > *largest) largest = &matrix[i * size + i];
  }
  *largest *= 2;
}

}  // namespace

Substructures::Substructures(const weald::Options& options, const weald::Operator& op, Schur schur)
    : context_(op.context()),
      is_singular_(op.is_singular()),
      work_(op.vector().similar(weald::Precision::full)),
      components_(work_.components()) {
  const Subdomains subdomains(op,
                              Stretches(context_, subdomain_count(options, weald::Outline(op))));
  const auto elements = find_pieces(subdomains, context_.mesh().dimension(), op.degree());
  plan(subdomains, elements, classify_nodes(op, subdomains, elements, work_));

  const double local = bytes(schur) + subdomains.moving_bytes();
  const weald::World world = context_.world();
  expect_room(options.has("subdomains") ? options["subdomains"] : options, op,
              local + coarse_->bytes(),
              world.max(coarse_->bytes()) > world.sum(local)
                  ? "Choose fewer subdomains, or cg with multigrid."
                  : "Choose more subdomains or more nodes, or cg with multigrid.");
  factorise(subdomains, elements, schur);
  find_shares();
}

void Substructures::plan(const Subdomains& subdomains,
                         const std::vector<std::vector<int>>& elements,
                         const std::vector<PieceNodes>& sorted) {
  std::vector<std::int32_t> unknown_at(subdomains.node_count(), -1);
  std::vector<std::int32_t> all_nodes;
  std::vector<std::int32_t> interface_nodes;
  std::vector<Name> names;
  Cliques primal_cliques;
  pieces_.reserve(sorted.size());
  for (std::size_t p = 0; p < sorted.size(); ++p) {
    const auto& [nodes, basis, constraints] = sorted[p];
    const auto count = static_cast<int>(nodes.size());
    for (int unknown = 0; unknown < count; ++unknown) unknown_at[nodes[unknown]] = unknown;
    Cliques cliques;
    for (const int element : elements[p]) {
      for (const std::int32_t node : subdomains.nodes(element))
        cliques.unknowns.push_back(unknown_at[node]);
      cliques.close();
    }
    const std::size_t first = all_nodes.size();
    pieces_.push_back({FrontalCholesky(std::move(cliques), count, basis.size()),
                       basis,
                       first,
                       first + count - basis.size(),
                       interface_nodes.size(),
                       names.size(),
                       {},
                       {}});

    all_nodes.resize(first + count);
    for (int unknown = 0; unknown < count; ++unknown) {
      all_nodes[first + pieces_.back().interior.place(unknown)] = nodes[unknown];
    }
    interface_nodes.insert(interface_nodes.end(), nodes.end() - basis.size(), nodes.end());
    for (const Name& name : constraints) {
      primal_cliques.unknowns.push_back(static_cast<std::int32_t>(names.size()));
      names.push_back(name);
    }
    primal_cliques.close();
  }
  node_count_ = all_nodes.size();
  copy_count_ = interface_nodes.size();
  primal_count_ = names.size();
  to_nodes_.emplace(subdomains, all_nodes);
  to_interface_.emplace(subdomains, interface_nodes);
  coarse_.emplace(context_.world(), names, primal_cliques);
}

double Substructures::bytes(Schur schur) const {
  double kept = 0;
  double working = 0;
  for (const Piece& piece : pieces_) {
    const int size = piece.basis.size();
    const double interface = trapezium(size, size) * (schur == Schur::kept ? 2 : 1);
    kept += piece.interior.bytes() + interface * sizeof(double);
    working = std::max(working, piece.interior.working_bytes());
  }
  return kept + working;
}

// Leaves each piece's own diagonal of S in shares_.
void Substructures::factorise(const Subdomains& subdomains,
                              const std::vector<std::vector<int>>& elements, Schur schur) {
  std::vector<std::size_t> piece_of(subdomains.element_count());
  std::vector<std::size_t> coarse_starts{0};
  for (std::size_t p = 0; p < pieces_.size(); ++p) {
    for (const int element : elements[p]) piece_of[element] = p;
    const std::size_t primals = pieces_[p].basis.primals();
    coarse_starts.push_back(coarse_starts.back() + primals * primals);
  }
  std::vector<double> coarse_matrices(coarse_starts.back());
  shares_.resize(components_ * copy_count_);

  subdomains.for_each_matrix([&](int element, double* matrix) {
    if (is_singular_ && subdomains.global_element(element) == 0)
      add_spring(matrix, subdomains.positions());
    Piece& piece = pieces_[piece_of[element]];
    piece.interior.add(matrix);
    if (!piece.interior.is_complete()) return;

    Square s = piece.interior.take_complement();
    for (int i = 0; i < s.size(); ++i) shares_[piece.first_copy + i] = s.column(i)[i];
    if (schur == Schur::kept) piece.schur = PackedSymmetric(s);
    piece.basis.transform(s);
    piece.dual = Front(s, piece.basis.duals());
    s.mirror();
    std::copy(s.column(0), s.column(s.size()),
              coarse_matrices.data() + coarse_starts[piece_of[element]]);
  });
  coarse_->factorise(coarse_matrices);
}

void Substructures::find_shares() {
  // Round-off may leave a diagonal below zero where a piece barely holds a hanging node.
  for (std::size_t i = 0; i < shares_.size(); ++i) shares_[i] = std::abs(shares_[i % copy_count_]);
  diagonal_ = shares_;
  assemble(diagonal_);
  for (std::size_t i = 0; i < shares_.size(); ++i) shares_[i] /= diagonal_[i];
}

template <class Visit>
void Substructures::for_pieces(Visit visit) const {
  for (const Piece& piece : pieces_) {
    for (int c = 0; c < components_; ++c) {
      visit(piece, c * node_count_, c * copy_count_ + piece.first_copy,
            c * primal_count_ + piece.first_primal);
    }
  }
}

void Substructures::weigh(Torn& values) const {
  for (std::size_t i = 0; i < values.size(); ++i) values[i] *= shares_[i];
}

void Substructures::assemble(Torn& values) { to_interface_->sum_copies(values, work_); }

void Substructures::average(Torn& values) {
  weigh(values);
  assemble(values);
}

void Substructures::condense(const weald::Vector& right_side, Torn& loads) {
  work_.assign(right_side);
  if (is_singular_) work_.remove_mean();
  to_nodes_->fetch(work_, nodes_);
  loads.resize(shares_.size());
  for_pieces([&](const Piece& piece, std::size_t nodes, std::size_t copies, std::size_t) {
    double* const interface = nodes_.data() + nodes + piece.first_interface_node;
    for (int i = 0; i < piece.basis.size(); ++i) interface[i] *= shares_[copies + i];
    piece.interior.condense(nodes_.data() + nodes + piece.first_node);
    std::copy_n(interface, piece.basis.size(), loads.data() + copies);
  });
  assemble(loads);
  weigh(loads);
}

void Substructures::solve_torn(Torn& values) {
  primals_.resize(components_ * primal_count_);
  for_pieces([&](const Piece& piece, std::size_t, std::size_t copies, std::size_t primals) {
    double* const own = values.data() + copies;
    piece.basis.apply_transposed(own);
    piece.dual.condense(own);
    std::copy_n(own + piece.basis.duals(), piece.basis.primals(), primals_.data() + primals);
  });
  {
    const weald::Timer timer(context_, "coarse");
    coarse_->solve(primals_, components_);
  }
  for_pieces([&](const Piece& piece, std::size_t, std::size_t copies, std::size_t primals) {
    double* const own = values.data() + copies;
    std::copy_n(primals_.data() + primals, piece.basis.primals(), own + piece.basis.duals());
    piece.dual.extend(own);
    piece.basis.apply(own);
  });
}

void Substructures::extend(const Torn& values, weald::Vector& solution) {
  for_pieces([&](const Piece& piece, std::size_t nodes, std::size_t copies, std::size_t) {
    double* const interface = nodes_.data() + nodes + piece.first_interface_node;
    std::copy_n(values.data() + copies, piece.basis.size(), interface);
    piece.interior.extend(nodes_.data() + nodes + piece.first_node);
    for (int i = 0; i < piece.basis.size(); ++i) interface[i] *= shares_[copies + i];
  });
  to_nodes_->assemble(nodes_, work_);
  if (is_singular_) work_.remove_mean();
  solution.assign(work_);
}

void Substructures::apply_schur(const Torn& values, Torn& loads) const {
  loads.resize(values.size());
  for_pieces([&](const Piece& piece, std::size_t, std::size_t copies, std::size_t) {
    piece.schur.apply(values.data() + copies, loads.data() + copies);
  });
}

}  // namespace substructures
