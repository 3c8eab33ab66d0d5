// A mesh from a Gmsh or Abaqus file. The root reads it, and sends the trees to the other ranks.
#include <algorithm>
#include <filesystem>
#include <iomanip>

#include <weald/file.hpp>
#include <weald/weald.hpp>

#include "../shared/tree_budget.hpp"
#include "abaqus.hpp"
#include "boundaries.hpp"
#include "cracks.hpp"
#include "extrusion.hpp"
#include "gmsh.hpp"
#include "hilbert.hpp"
#include "periodic.hpp"

namespace mesh_file {
namespace {

/// What the file lists, and the trees, take several times its bytes.
std::string read_if_it_fits(const std::filesystem::path& path) {
  const double bytes = 4.0 * static_cast<double>(weald::File::open_to_read(path).size());
  if (bytes == 0 || coarse::can_reserve(bytes)) return weald::read_file(path);
  throw weald::Error(weald::Fault::bad_input, path.filename().string(),
                     ": reading it needs at least ", std::setprecision(3), bytes / (1 << 30),
                     " GiB of memory, which is more than a process may have here. Mesh more "
                     "coarsely, and raise \"level\".");
}

/// By its content, whatever its name.
void read_any_format(Scanner& file, Listing& listing) {
  if (!file.skip_space()) file.fail("the file is empty.");
  const char first = file.bytes()[file.offset()];
  if (first == '$') return read_gmsh(file, listing);
  if (first == '*') return read_abaqus(file, listing);
  const std::size_t offset = file.offset();
  file.fail_at(
      offset, "the file starts with ", excerpt(file.line()),
      ", but a Gmsh mesh starts with $MeshFormat, and an Abaqus one with a *KEYWORD. Export "
      "it as one of these. A .geo file needs meshing first: gmsh -2 FILE");
}

/// An Abaqus file may end anywhere, so that only nodes without elements show that it was cut.
void judge_unused_nodes(const Listing& listing, const Warn& warn) {
  if (!listing.may_be_truncated) return;
  std::vector<bool> is_used(listing.points.size());
  for (const Node node : listing.members) is_used[node] = true;
  const std::size_t unused = std::count(is_used.begin(), is_used.end(), false);
  if (20 * unused <= is_used.size()) return;
  warn(weald::concat(unused, " of its ", is_used.size(),
                     " nodes belong to no element. Check that the file is not truncated."));
}

/// The ends of an extrusion do not exist yet when pairs are joined.
void expect_no_end(const weald::Options& names, const Trees& plane) {
  const std::vector<std::string>& known = plane.boundary_names;
  for (const weald::Options item : names) {
    const std::string name = item.text();
    if ((name == "zmin" || name == "zmax") && std::count(known.begin(), known.end(), name) == 0) {
      item.fail("this list joins boundaries of the 2D file. To join the ends of the extrusion, ",
                "set mesh.extrude.periodic to true instead.");
    }
  }
}

void broadcast(const weald::World& world, Trees& trees) {
  std::vector<int> sizes{trees.dimension, trees.order,
                         static_cast<int>(trees.boundary_names.size())};
  world.broadcast(sizes);
  trees.dimension = sizes[0];
  trees.order = sizes[1];
  trees.boundary_names.resize(sizes[2]);
  for (std::string& name : trees.boundary_names) world.broadcast(name);
  world.broadcast(trees.vertices);
  world.broadcast(trees.nodes);
  world.broadcast(trees.boundaries);
  world.broadcast(trees.periodic);
  world.broadcast(trees.numbers);
}

class FileMesh final : public weald::MeshSource {
public:
  static void describe(weald::Schema& schema) {
    schema.summary(
        "The quadrilaterals or hexahedra of a Gmsh or Abaqus file, curved or straight. Boundaries "
        "have the file's names, or else its numbers; the rest of the outside is `unnamed`.");
    schema.path(
        "path",
        "A Gmsh `.msh` file (version 2.2 or 4.1, text or binary), or an Abaqus `.inp` file.");
    schema
        .text(
            "periodic",
            "Pairs of boundaries to join, of which one is a shifted copy of the other. The file's "
            "own periodic pairs are joined too, unless this is `[]`.")
        .list(2, 2)
        .list()
        .optional();
    schema.group("extrude", "Sweeps a 2D mesh along z.", describe_extrusion).optional();
  }

  FileMesh(const weald::Options& options, const weald::Context& context)
      : options_(options), context_(context) {}

  weald::Trees build() override {
    Trees trees;
    context_.world().on_root([&] {
      trees = read();
      if (options_.has("extrude")) trees = extruded(trees, options_["extrude"]);
      sort_along_hilbert_curve(trees);
    });
    broadcast(context_.world(), trees);
    return trees;
  }

private:
  /// Shows a fault of the file at the place where the case names it.
  template <class Work>
  auto blaming_path(const Work& work) const {
    try {
      return work();
    } catch (const weald::Error& error) {
      options_["path"].fail(error.what());
    }
  }

  Trees read() const {
    const std::filesystem::path path = options_.text("path");
    const std::string name = path.filename();
    const Warn warn = [&](const std::string& message) { context_.warn(name + ": " + message); };
    Scanner file(name, blaming_path([&] { return read_if_it_fits(path); }));
    Listing listing(file);
    Trees trees;
    const Faces faces = blaming_path([&] {
      read_any_format(file, listing);
      trees = shape_trees(listing);
      return Faces(listing, trees);
    });
    Joiner joiner(faces, trees);
    const bool follows_links = !options_.has("periodic") || options_["periodic"].size() > 0;
    blaming_path([&] {
      name_boundaries(faces, trees, warn);
      if (follows_links) joiner.join_linked();
    });
    if (options_.has("periodic")) {
      for (const weald::Options names : options_["periodic"]) {
        if (options_.has("extrude")) expect_no_end(names, trees);
        joiner.join_named(names);
      }
    }
    if (follows_links) joiner.warn_of_open_links(warn);
    drop_joined_boundaries(trees);
    warn_of_cracks(faces, trees, warn);
    judge_unused_nodes(listing, warn);
    return trees;
  }

  weald::Options options_;
  weald::Context context_;
};

}  // namespace
}  // namespace mesh_file

WEALD_PLUGIN(mesh_file::FileMesh, "file")
