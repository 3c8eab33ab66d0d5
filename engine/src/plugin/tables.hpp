// The engine's side of each table of the C boundary, and what stands behind its handles.
#pragma once

#include <variant>

#include <weald/abi/api.h>
#include <weald/abi/matrix.h>

#include "mesh/traversal.hpp"
#include "plugin/boundary.hpp"
#include "plugin/host.hpp"
#include "space/helmholtz.hpp"
#include "space/sparse_matrix.hpp"
#include "space/vector.hpp"

namespace weald::engine {

const weald_host_api& host_api();
const weald_world_api& world_api();
const weald_mesh_api& mesh_api();
const weald_vector_api& vector_api();
const weald_space_api& space_api();
const weald_state_api& state_api();
const weald_operator_api& operator_api();
const weald_matrix_api& matrix_api();
const weald_faces_api& faces_api();
const weald_tasks_api& tasks_api();
const weald_discontinuous_api& discontinuous_api();

struct HostedOperator {
  weald_run* run;
  std::variant<Helmholtz, SparseMatrix> form;
};

inline Host& behind(weald_run* handle) { return RunView::of(handle).host(); }
inline BlockItem& behind(weald_block* handle) { return *reinterpret_cast<BlockItem*>(handle); }
inline FaceExchange& behind(weald_exchange* handle) {
  return *reinterpret_cast<FaceExchange*>(handle);
}
inline Vector& behind(weald_vector* handle) { return *reinterpret_cast<Vector*>(handle); }
inline const Vector& behind(const weald_vector* handle) {
  return *reinterpret_cast<const Vector*>(handle);
}
inline HostedOperator& behind(weald_operator* handle) {
  return *reinterpret_cast<HostedOperator*>(handle);
}
inline const HostedOperator& behind(const weald_operator* handle) {
  return *reinterpret_cast<const HostedOperator*>(handle);
}

inline std::span<const Vector* const> behind(const weald_vector* const* handles,
                                             std::size_t count) {
  return {reinterpret_cast<const Vector* const*>(handles), count};
}

/// Gives the plugin an object that it destroys through its table.
inline weald_vector* hand_over(Vector vector) {
  return reinterpret_cast<weald_vector*>(new Vector(std::move(vector)));
}
inline weald_operator* hand_over(weald_run* run, std::variant<Helmholtz, SparseMatrix> form) {
  return reinterpret_cast<weald_operator*>(new HostedOperator{run, std::move(form)});
}

}  // namespace weald::engine
