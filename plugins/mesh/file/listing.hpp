// What a mesh file lists, whatever its format.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "layout.hpp"
#include "scanner.hpp"

namespace mesh_file {

/// An index into Listing::points.
using Node = std::int32_t;

/// The corners of an edge or a quadrilateral, sorted, with -1 for those that an edge lacks.
using FaceKey = std::array<Node, 4>;
FaceKey key_of(const Node* corners, int count);

using Warn = std::function<void(const std::string&)>;

struct Element {
  std::int64_t number;  ///< the file's own
  std::size_t offset;   ///< in the file
  const Layout* layout;
  std::size_t first;  ///< of its nodes in Listing::members
};

/// Faces that have a name. Only those of one dimension less than the mesh can be a boundary.
struct Patch {
  std::string name;
  int dimension;
  bool is_automatic;  ///< the mesher chose the name, which gives way to one that the user chose
  std::vector<FaceKey> faces;
};

struct NodeSet {
  std::string name;
  std::vector<Node> nodes;
  bool has_elements;  ///< a set of elements has its name
};

/// One of Gmsh's curves or surfaces.
struct Entity {
  std::vector<FaceKey> faces;               ///< none if the file omits its elements
  std::optional<std::array<Point, 2>> box;  ///< its lowest and highest coordinates
};

/// A point, curve or surface that is a periodic copy of another.
struct Link {
  int dimension = 0;
  std::size_t offset = 0;
  std::int64_t copy = 0, original = 0;  ///< the entities' numbers
  std::vector<double> affine;           ///< 4 by 4 in rows, from original to copy; or empty
  /// Each copy with its original. Gmsh may list only some, or none.
  std::vector<std::pair<Node, Node>> nodes;
};

class Listing {
public:
  explicit Listing(const Scanner& source) : file(source) {}

  void add_node(std::int64_t number, const Point& point, std::size_t offset);
  std::optional<Node> find_node(std::int64_t number) const;
  /// Appends a node of the element to `members`.
  void add_member(const Element& element, std::int64_t number);
  const Node* nodes_of(const Element& element) const { return &members[element.first]; }

  /// Throws, with advice. `shape` is as in "a triangle".
  [[noreturn]] void refuse_shape(const Element& element, const std::string& shape) const;
  template <class... Parts>
  [[noreturn]] void fail(const Element& element, const Parts&... message) const {
    if (element.offset == unfinished) file.fail_as_truncated("its last line is not whole");
    file.fail_at(element.offset, "element ", element.number, message...);
  }

  /// That of the hexahedra, or else of the quadrilaterals. Throws if there are neither, or if there
  /// are triangles.
  int dimension() const;

  const Scanner& file;
  std::vector<Point> points;
  std::deque<Layout> layouts;
  std::array<std::vector<Element>, 4> elements;  ///< by their dimension
  std::vector<Node> members;
  /// The first. It is refused last, since it may only be the face of a tetrahedron.
  std::optional<Element> triangle;
  std::vector<Patch> patches;
  std::vector<NodeSet> node_sets;
  std::vector<Link> links;
  std::map<std::pair<std::int64_t, std::int64_t>, Entity> entities;  ///< by dimension and number
  /// The file names groups, but puts no element in any.
  bool has_only_empty_groups = false;
  /// The offset of the element in whose last number the file ends, so that digits may be missing.
  std::optional<std::size_t> unfinished;
  /// The file ends with elements, and its format does not mark the end.
  bool may_be_truncated = false;

private:
  std::unordered_map<std::int64_t, Node> nodes_;
};

}  // namespace mesh_file
