#include <algorithm>

#include "plugin/tables.hpp"

namespace weald::engine {

const weald_matrix_api& matrix_api() {
  static const weald_matrix_api table{
      .size = sizeof table,
      .narrow =
          [](weald_run* run, std::int32_t count, weald_run** narrowed) {
            return guarded([&] {
              RunView* view = RunView::of(run).narrowed(std::max(count, 1));
              *narrowed = view != nullptr ? view->handle() : nullptr;
            });
          },
      .create =
          [](weald_run* run, const weald_rows* rows, std::int32_t components,
             std::int32_t is_singular, weald_operator** result) {
            return guarded([&] {
              *result = hand_over(run, SparseMatrix(RunView::of(run).world(), received(rows),
                                                    components, is_singular != 0));
            });
          }};
  return table;
}

}  // namespace weald::engine
