#include "space/assembly.hpp"

#include <algorithm>
#include <utility>

namespace weald::engine {

Assembly::Assembly(const Helmholtz& helmholtz)
    : space_(helmholtz.space()),
      numbers_(space_.global_numbers()),
      is_fixed_(space_.nodes()),
      rows_(space_.nodes()) {
  for (const std::int32_t node : helmholtz.fixed_nodes()) {
    is_fixed_[node] = true;
    if (static_cast<std::size_t>(node) < space_.owned()) rows_[node] = {{numbers_[node], 1}};
  }
}

void Assembly::add_to(Row& row, const Entry& entry) {
  const auto place = std::ranges::lower_bound(row, entry.column, {}, &Entry::column);
  if (place != row.end() && place->column == entry.column) {
    place->value += entry.value;
  } else {
    row.insert(place, entry);
  }
}

// Sends the rows of other ranks' nodes to their owners, who add them in rank order.
void Assembly::add_remote_rows() {
  struct Triplet {
    std::int64_t row;
    Entry entry;
  };
  const World& world = space_.world();
  const Cuts& cuts = space_.node_cuts();
  const std::vector<Sharer>& sharers = space_.halo().sharers();
  std::vector<std::vector<Triplet>> sent(sharers.size());
  std::vector<MPI_Request> requests(sharers.size());
  for (std::size_t s = 0; s < sharers.size(); ++s) {
    const int rank = sharers[s].rank;
    for (const std::int32_t node : sharers[s].nodes) {
      if (numbers_[node] < cuts[rank] || numbers_[node] >= cuts[rank + 1]) continue;
      for (const Entry& entry : rows_[node]) sent[s].push_back({numbers_[node], entry});
    }
    MPI_Isend(sent[s].data(), message_count(sent[s].size() * sizeof(Triplet)), MPI_BYTE, rank,
              rows_tag, world.communicator(), &requests[s]);
  }
  for (const Sharer& sharer : sharers) {
    MPI_Status status;
    MPI_Probe(sharer.rank, rows_tag, world.communicator(), &status);
    int bytes = 0;
    MPI_Get_count(&status, MPI_BYTE, &bytes);
    std::vector<Triplet> received(bytes / sizeof(Triplet));
    MPI_Recv(received.data(), bytes, MPI_BYTE, sharer.rank, rows_tag, world.communicator(),
             MPI_STATUS_IGNORE);
    for (const auto& [row, entry] : received) {
      add_to(rows_[row - cuts[world.rank()]], entry);
    }
  }
  MPI_Waitall(static_cast<int>(requests.size()), requests.data(), MPI_STATUSES_IGNORE);
}

SparseRows Assembly::finish() {
  add_remote_rows();
  rows_.resize(space_.owned());
  SparseRows result{{0}, {}, {}};
  for (const Row& row : rows_) {
    result.starts.push_back(result.starts.back() + std::ssize(row));
  }
  result.columns.reserve(result.starts.back());
  result.values.reserve(result.starts.back());
  for (Row& row : rows_) {
    for (const auto [column, value] : std::exchange(row, {})) {
      result.columns.push_back(column);
      result.values.push_back(value);
    }
  }
  return result;
}

// Applies each element's matrix to unit vectors.
SparseRows assemble(const Helmholtz& helmholtz) {
  using V = Pack<double>;
  const Space& space = helmholtz.space();
  const int positions = space.nodes_per_element();
  Assembly assembly(helmholtz);
  HelmholtzElements<double>& elements = helmholtz.elements<double>();
  const auto add_rows = [&](const Group& group, int position) {
    std::fill_n(elements.input(), positions, V{});
    elements.input()[position] = V{} + 1;
    elements.apply_unresolved(group, helmholtz.shift());
    for (int lane = 0; lane < group.count; ++lane) {
      const Seat seat{group.batch, group.first_lane + lane};
      const std::int32_t row = space.map().node(seat, position);
      for (int other = 0; other < positions; ++other) {
        const double value = elements.output()[other][lane];
        if (value != 0) assembly.add(row, space.map().node(seat, other), value);
      }
    }
  };
  for (int batch = 0; batch < space.batches().size(); ++batch) {
    for_groups<V>(space.batches(), batch, [&](const Group& group) {
      for (int position = 0; position < positions; ++position) add_rows(group, position);
    });
  }
  return assembly.finish();
}

}  // namespace weald::engine
