#include <limits>
#include <string_view>

#include <weald/abi/element_matrices.h>

#include "parallel/memory.hpp"
#include "plugin/assessment.hpp"
#include "plugin/element_loop_api.hpp"
#include "plugin/tables.hpp"
#include "space/assembly.hpp"
#include "space/element_matrices.hpp"
#include "space/low_order.hpp"
#include "space/prolongation.hpp"

namespace weald::engine {
namespace {

const Helmholtz& helmholtz(const weald_operator* handle) {
  return std::get<Helmholtz>(behind(handle).form);
}

/// For the calls that a Helmholtz operator and a matrix both have.
template <class Work>
auto with_form(const weald_operator* handle, Work work) {
  return std::visit(work, behind(handle).form);
}

Prolongation& prolongation(weald_prolongation* handle) {
  return *reinterpret_cast<Prolongation*>(handle);
}

constexpr weald_diagonal_api diagonal_api{
    .size = sizeof(weald_diagonal_api),
    .diagonal = [](const weald_operator* self, weald_vector* diagonal) {
      return guarded(
          [&] { with_form(self, [&](auto& form) { form.diagonal(behind(diagonal)); }); });
    }};

constexpr weald_null_space_api null_space_api{
    .size = sizeof(weald_null_space_api),
    .is_singular =
        [](const weald_operator* self) {
          return with_form(self, [](auto& form) { return form.is_singular() ? 1 : 0; });
        },
    .constrain =
        [](const weald_operator* self, weald_vector* vector) {
          return guarded(
              [&] { with_form(self, [&](auto& form) { form.constrain(behind(vector)); }); });
        }};

constexpr weald_element_matrices_api element_matrices_api{
    .size = sizeof(weald_element_matrices_api),
    .positions =
        [](const weald_operator* self) { return helmholtz(self).space().nodes_per_element(); },
    .number =
        [](const weald_operator* self, std::int32_t* nodes, std::int64_t* numbers,
           std::uint8_t* is_prescribed) {
          return guarded(
              [&] { number_element_nodes(helmholtz(self), nodes, numbers, is_prescribed); });
        },
    .hanging =
        [](const weald_operator* self, int element, std::uint8_t* hangs) {
          mark_hanging_positions(helmholtz(self).space(), element, hangs);
        },
    .compute =
        [](const weald_operator* self, int first, int count, double* matrices) {
          return guarded(
              [&] { compute_element_matrices(helmholtz(self), first, count, matrices); });
        }};

constexpr weald_coarsen_api coarsen_api{
    .size = sizeof(weald_coarsen_api),
    .degree = [](const weald_operator* self) { return helmholtz(self).space().degree(); },
    .coarsen =
        [](const weald_operator* self, int degree, int precision, weald_operator** result) {
          return guarded([&] {
            *result = hand_over(behind(self).run, helmholtz(self).coarsened(
                                                      degree, static_cast<Precision>(precision)));
          });
        },
    .create_prolongation =
        [](const weald_operator* coarse, const weald_operator* fine, weald_prolongation** result) {
          return guarded([&] {
            *result = reinterpret_cast<weald_prolongation*>(
                Prolongation::create(helmholtz(coarse), helmholtz(fine)).release());
          });
        },
    .destroy_prolongation = [](weald_prolongation* self) { delete &prolongation(self); },
    .prolong_add =
        [](weald_prolongation* self, const weald_vector* coarse, weald_vector* fine) {
          return guarded([&] { prolongation(self).prolong_add(behind(coarse), behind(fine)); });
        },
    .restrict_to =
        [](weald_prolongation* self, const weald_vector* fine, weald_vector* coarse) {
          return guarded([&] { prolongation(self).restrict_to(behind(fine), behind(coarse)); });
        }};

template <SparseRows (*assembled)(const Helmholtz&)>
weald_status visit_rows(const weald_operator* self, weald_status (*visit)(void*, const weald_rows*),
                        void* user) {
  return guarded([&] {
    const auto show = [&](const SparseRows& matrix) {
      const weald_rows rows{sizeof rows, matrix.starts.size() - 1, matrix.starts.data(),
                            matrix.columns.data(), matrix.values.data()};
      check(visit(user, &rows));
    };
    const auto* matrix = std::get_if<SparseMatrix>(&behind(self).form);
    matrix != nullptr ? show(matrix->rows()) : show(assembled(helmholtz(self)));
  });
}

constexpr weald_rows_api rows_api{sizeof(weald_rows_api), visit_rows<assemble>};
constexpr weald_rows_api low_order_rows_api{sizeof(weald_rows_api), visit_rows<assemble_low_order>};

weald_outline outline(const weald_operator* self) {
  weald_outline result{};
  const Host& host = behind(behind(self).run);
  result.dimension = host.mesh().dimension();
  result.elements = static_cast<double>(host.mesh().forest().global_count());
  result.most_elements = std::numeric_limits<double>::infinity();
  result.machine_bytes = machine_bytes();
  result.components = with_form(self, [](auto& form) { return form.components(); });
  const auto* matrix = std::get_if<SparseMatrix>(&behind(self).form);
  result.is_matrix = matrix != nullptr ? 1 : 0;
  result.degree = matrix != nullptr ? 1 : helmholtz(self).space().degree();
  const Distribution& nodes =
      matrix != nullptr ? matrix->distribution() : helmholtz(self).space().distribution();
  result.nodes = static_cast<double>(nodes.cuts.back());
  return result;
}

const void* find_extension(const weald_operator* self, const char* text) {
  const std::string_view name = text;
  if (name == WEALD_OPERATOR_DIAGONAL) return &diagonal_api;
  if (name == WEALD_OPERATOR_NULL_SPACE) return &null_space_api;
  if (name == WEALD_OPERATOR_ROWS) return &rows_api;
  if (name == WEALD_OPERATOR_LOW_ORDER_ROWS) return &low_order_rows_api;
  if (!std::holds_alternative<Helmholtz>(behind(self).form)) return nullptr;
  if (name == WEALD_OPERATOR_COARSEN) return &coarsen_api;
  if (name == WEALD_OPERATOR_ELEMENT_MATRICES) return &element_matrices_api;
  if (name == WEALD_OPERATOR_ELEMENT_LOOP) return &element_loop_api();
  return nullptr;
}

}  // namespace

const weald_operator_api& operator_api() {
  static const weald_operator_api table{
      .size = sizeof table,
      .destroy = [](weald_operator* self) { delete &behind(self); },
      .run = [](const weald_operator* self) { return behind(self).run; },
      .precision =
          [](const weald_operator* self) {
            return with_form(self, [](auto& form) { return static_cast<int>(form.precision()); });
          },
      .create_vector =
          [](const weald_operator* self, weald_vector** vector) {
            return guarded([&] {
              *vector = hand_over(with_form(self, [](auto& form) { return form.vector(); }));
            });
          },
      .apply =
          [](const weald_operator* self, const weald_vector* input, weald_vector* output,
             const weald_range_hooks* given) {
            return guarded([&] {
              const weald_range_hooks known =
                  given != nullptr ? received(given) : weald_range_hooks{};
              const weald_range_hooks* hooks = given != nullptr ? &known : nullptr;
              with_form(self,
                        [&](auto& form) { form.apply(behind(input), behind(output), hooks); });
            });
          },
      .extension = find_extension,
      .outline =
          [](const weald_operator* self, weald_outline* result) {
            return guarded([&] { deliver(outline(self), result); });
          }};
  return table;
}

}  // namespace weald::engine
