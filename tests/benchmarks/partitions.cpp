// Counts what the ranks of a large forest would send in one gather-scatter, for many numbers of
// ranks. One process builds the forest, and cuts its curve where p4est would.
//
// usage: partitions LEVEL DEGREE. Prints a line of JSON for each number of ranks.
#include <mpi.h>
#include <p8est_extended.h>
#include <p8est_iterate.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <map>
#include <string>
#include <vector>

namespace {

struct Partition {
  std::vector<p4est_gloidx_t> cuts;
  std::vector<std::map<int, double>> shared;  // nodes, of each rank with each of its neighbours
};

struct Census {
  const p8est_t* forest;
  int degree;
  std::vector<Partition> partitions;
  std::vector<p4est_gloidx_t> touching;  // the elements at the face, edge or corner in hand
  std::vector<int> owners;

  void touch(p4est_topidx_t tree, p4est_locidx_t element) {
    touching.push_back(p8est_tree_array_index(forest->trees, tree)->quadrants_offset + element);
  }

  void share(double nodes) {
    for (Partition& partition : partitions) {
      owners.clear();
      for (const p4est_gloidx_t element : touching) {
        const auto end = std::ranges::upper_bound(partition.cuts, element);
        const int owner = static_cast<int>(end - partition.cuts.begin()) - 1;
        if (std::ranges::find(owners, owner) == owners.end()) owners.push_back(owner);
      }
      for (const int rank : owners) {
        for (const int other : owners) {
          if (other != rank) partition.shared[rank][other] += nodes;
        }
      }
    }
    touching.clear();
  }
};

template <class Side, int dimension, class Info>
void visit(Info* info, void* user) {
  auto& census = *static_cast<Census*>(user);
  for (std::size_t k = 0; k < info->sides.elem_count; ++k) {
    const auto& side = *static_cast<const Side*>(sc_array_index(&info->sides, k));
    if constexpr (dimension == 0) {
      census.touch(side.treeid, side.quadid);
    } else if (side.is_hanging != 0) {
      for (const p4est_locidx_t small : side.is.hanging.quadid) census.touch(side.treeid, small);
    } else {
      census.touch(side.treeid, side.is.full.quadid);
    }
  }
  census.share(std::pow(census.degree - 1, dimension));
}

int is_on_the_shell(p8est_t*, p4est_topidx_t, p8est_quadrant_t* element) {
  const auto from_the_middle = [](double place) { return place / P8EST_ROOT_LEN - 0.5; };
  const double radius = std::hypot(from_the_middle(element->x), from_the_middle(element->y),
                                   from_the_middle(element->z));
  return std::abs(radius - 0.3) < 0.02 ? 1 : 0;
}

void print(const Partition& partition) {
  std::size_t links = 0;
  std::size_t most_links = 0;
  double nodes = 0;
  double most_nodes = 0;
  for (const std::map<int, double>& neighbours : partition.shared) {
    double sent = 0;
    for (const auto& [rank, count] : neighbours) sent += count;
    links += neighbours.size();
    most_links = std::max(most_links, neighbours.size());
    nodes += sent;
    most_nodes = std::max(most_nodes, sent);
  }
  const auto ranks = static_cast<double>(partition.shared.size());
  std::cout << R"({"ranks": )" << ranks << R"(, "elements": )" << partition.cuts.back()
            << R"(, "neighbours": [)" << static_cast<double>(links) / ranks << ", " << most_links
            << R"(], "nodes": [)" << nodes / ranks << ", " << most_nodes << "]}\n";
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 3) return 2;
  MPI_Init(&count, &arguments);
  p4est_init(nullptr, SC_LP_SILENT);
  p8est_connectivity_t* cube = p8est_connectivity_new_periodic();
  p8est_t* forest =
      p8est_new_ext(MPI_COMM_SELF, cube, 0, std::stoi(arguments[1]), 1, 0, nullptr, nullptr);
  p8est_refine(forest, 0, is_on_the_shell, nullptr);
  p8est_balance(forest, P8EST_CONNECT_FULL, nullptr);

  Census census{forest, std::stoi(arguments[2]), {}, {}, {}};
  for (int ranks = 64; ranks <= 65536; ranks *= 4) {
    Partition& partition = census.partitions.emplace_back();
    partition.shared.resize(ranks);
    for (int rank = 0; rank <= ranks; ++rank) {
      partition.cuts.push_back(
          p4est_partition_cut_gloidx(forest->global_num_quadrants, rank, ranks));
    }
  }
  p8est_iterate(forest, nullptr, &census, nullptr, visit<p8est_iter_face_side_t, 2>,
                visit<p8est_iter_edge_side_t, 1>, visit<p8est_iter_corner_side_t, 0>);
  std::ranges::for_each(census.partitions, print);
  p8est_destroy(forest);
  p8est_connectivity_destroy(cube);
  MPI_Finalize();
}
