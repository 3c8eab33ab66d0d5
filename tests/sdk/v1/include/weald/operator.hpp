// A linear operator, and what it can tell a solver. abi/operator.h has the contracts.
#pragma once

#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <weald/context.hpp>
#include <weald/detail/host.hpp>
#include <weald/vector.hpp>

namespace weald {

/// One component's rows for the owned nodes, with sorted global columns.
struct SparseRows {
  std::size_t count() const { return starts.empty() ? 0 : starts.size() - 1; }

  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> columns;
  std::vector<double> values;
};

/// A handle: copies refer to the same operator. Calls that compute are collective.
class Operator {
public:
  static Operator adopt(weald_operator* handle) { return Operator({handle, table().destroy}); }
  static Operator borrow(weald_operator* handle) {
    return Operator({std::shared_ptr<void>(), handle});
  }

  Context context() const { return Context(table().run(handle())); }
  Precision precision() const { return static_cast<Precision>(table().precision(handle())); }

  /// Zeros that this operator can be applied to.
  Vector vector() const {
    weald_vector* vector = nullptr;
    detail::check(table().create_vector(handle(), &vector));
    return Vector::adopt(vector);
  }

  void apply(const Vector& input, Vector& output) const {
    detail::check(table().apply(handle(), input.handle(), output.handle(), nullptr));
  }

  /// Calls `before(first, last)` ahead of reading those entries of the input, and `after` once
  /// those of the output are final, while they are still in cache. Neither may throw.
  template <class Before, class After>
  void apply(const Vector& input, Vector& output, Before before, After after) const {
    using Pair = std::pair<Before&, After&>;
    Pair pair{before, after};
    const weald_range_hooks hooks{
        sizeof hooks,
        [](void* user, std::size_t a, std::size_t b) { static_cast<Pair*>(user)->first(a, b); },
        [](void* user, std::size_t a, std::size_t b) { static_cast<Pair*>(user)->second(a, b); },
        &pair};
    detail::check(table().apply(handle(), input.handle(), output.handle(), &hooks));
  }

  template <class After>
  void apply(const Vector& input, Vector& output, After after) const {
    const auto nothing = [](std::size_t, std::size_t) {};
    apply(input, output, nothing, after);
  }

  /// One at the nodes whose values are prescribed.
  Vector diagonal() const {
    Vector diagonal = vector();
    detail::check(
        require<weald_diagonal_api>(WEALD_OPERATOR_DIAGONAL).diagonal(handle(), diagonal.handle()));
    return diagonal;
  }

  Vector inverse_diagonal() const {
    Vector inverse = diagonal();
    with_precision(precision(), [&](auto zero) {
      for (auto& entry : inverse.write<decltype(zero)>()) entry = entry == zero ? zero : 1 / entry;
    });
    return inverse;
  }

  /// Does it map constants to zero?
  bool is_singular() const {
    const auto* null_space = find<weald_null_space_api>(WEALD_OPERATOR_NULL_SPACE);
    return null_space != nullptr && null_space->is_singular(handle()) != 0;
  }

  /// Sets the nodes whose values are prescribed to zero.
  void constrain(Vector& vector) const {
    if (const auto* null_space = find<weald_null_space_api>(WEALD_OPERATOR_NULL_SPACE)) {
      detail::check(null_space->constrain(handle(), vector.handle()));
    }
  }

  int degree() const { return coarsening().degree(handle()); }

  /// An independent copy, at this or a lower degree.
  Operator coarsened(int degree, Precision precision) const {
    weald_operator* result = nullptr;
    detail::check(coarsening().coarsen(handle(), degree, static_cast<int>(precision), &result));
    return adopt(result);
  }

  /// Assembles the matrix, whose rows grow quickly with the degree.
  SparseRows rows() const { return assemble(WEALD_OPERATOR_ROWS); }

  /// A matrix that is spectrally equivalent, and about as sparse as one of degree 1.
  SparseRows low_order_rows() const { return assemble(WEALD_OPERATOR_LOW_ORDER_ROWS); }

  /// An optional table by name and revision, or null.
  template <class Table>
  const Table* find(const char* name) const {
    return detail::whole_table<Table>(table().extension(handle(), name));
  }

  /// The same, but its lack is bad input.
  template <class Table>
  const Table& require(const char* name) const {
    if (const auto* found = find<Table>(name)) return *found;
    throw Error(Fault::bad_input, "the plugin \"", detail::plugin_name, "\" needs ", name,
                ", which this operator lacks. Choose another solver or preconditioner.");
  }

  weald_operator* handle() const { return handle_.get(); }

private:
  friend class Prolongation;

  explicit Operator(std::shared_ptr<weald_operator> handle) : handle_(std::move(handle)) {}
  static const weald_operator_api& table() { return *detail::api().linear_operator; }

  SparseRows assemble(const char* name) const {
    SparseRows copy;
    auto keep = [&](const weald_rows* rows) {
      const std::int64_t entries = rows->starts[rows->count];
      copy = {{rows->starts, rows->starts + rows->count + 1},
              {rows->columns, rows->columns + entries},
              {rows->values, rows->values + entries}};
    };
    detail::check(require<weald_rows_api>(name).assemble(
        handle(), detail::call_back<decltype(keep), const weald_rows*>, &keep));
    return copy;
  }

  const weald_coarsen_api& coarsening() const {
    return require<weald_coarsen_api>(WEALD_OPERATOR_COARSEN);
  }

  std::shared_ptr<weald_operator> handle_;
};

/// Interpolation P from an operator's nodes to those of a finer one of the same family and
/// precision. It must not outlive them.
class Prolongation {
public:
  Prolongation(const Operator& coarse, const Operator& fine)
      : table_(&fine.coarsening()), handle_(nullptr, table_->destroy_prolongation) {
    weald_prolongation* handle = nullptr;
    detail::check(table_->create_prolongation(coarse.handle(), fine.handle(), &handle));
    handle_.reset(handle);
  }

  /// Collective. fine += P coarse.
  void prolong_add(const Vector& coarse, Vector& fine) const {
    detail::check(table_->prolong_add(handle_.get(), coarse.handle(), fine.handle()));
  }

  /// Collective. coarse = transpose(P) fine.
  void restrict_to(const Vector& fine, Vector& coarse) const {
    detail::check(table_->restrict_to(handle_.get(), fine.handle(), coarse.handle()));
  }

private:
  const weald_coarsen_api* table_;
  std::unique_ptr<weald_prolongation, void (*)(weald_prolongation*)> handle_;
};

}  // namespace weald
