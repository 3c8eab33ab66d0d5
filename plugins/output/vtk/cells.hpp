// What a frame shows: all elements, or the faces of some boundaries.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include <weald/selection.hpp>

namespace vtk {

class Cells {
public:
  Cells(const weald::Options& options, const weald::Context& context)
      : world_(context.world()), mesh_(context.mesh()), are_faces_(options.has("boundary")) {
    const int degree = mesh_.degree();
    const weald::Rule rule = weald::equally_spaced(degree + 1);
    if (!are_faces_) {
      samplers_.push_back(weald::Sampler::of_volume(mesh_.dimension(), degree, rule));
      return;
    }
    is_selected_ = weald::selected_boundaries(options["boundary"], mesh_);
    const std::vector<std::string> listed = options.texts("boundary");
    for (const std::string& name : mesh_.boundary_names()) {
      const auto holds = [&](const std::string& group) { return weald::is_in_group(name, group); };
      numbers_.push_back(std::find_if(listed.begin(), listed.end(), holds) - listed.begin());
    }
    for (int face = 0; face < 2 * mesh_.dimension(); ++face) {
      samplers_.push_back(weald::Sampler::of_face(mesh_.dimension(), degree, rule, face));
    }
  }

  /// Collective.
  void rebuild() {
    first_ = mesh_.first_element();
    global_count_ = mesh_.global_element_count();
    if (!are_faces_) return;
    faces_.clear();
    for (const weald::BoundaryFace& face : mesh_.boundary_faces()) {
      if (is_selected_[face.boundary]) faces_.push_back(face);
    }
    const std::vector<int> counts = world_.gather_all(std::vector<int>{count()});
    first_ = std::accumulate(counts.begin(), counts.begin() + world_.rank(), std::int64_t{0});
    global_count_ = std::accumulate(counts.begin(), counts.end(), std::int64_t{0});
  }

  int dimension() const { return mesh_.dimension() - (are_faces_ ? 1 : 0); }
  int count() const { return are_faces_ ? static_cast<int>(faces_.size()) : mesh_.element_count(); }
  std::int64_t first() const { return first_; }
  std::int64_t global_count() const { return global_count_; }
  int element(int cell) const { return are_faces_ ? faces_[cell].element : cell; }
  /// Of a face: where its boundary stands in the option's list.
  int boundary(int cell) const { return numbers_[faces_[cell].boundary]; }

  /// The point that stands for `point`, in a cell that is mirrored if need be so that VTK finds the
  /// outward normal from the order of its points.
  int oriented(int cell, int point) const {
    if (!are_faces_) return point;
    const int face = faces_[cell].face;
    if (face != 0 && face != 3 && face != 4) return point;
    const int degree = mesh_.degree();
    return point + degree - 2 * (point % (degree + 1));
  }

  /// Of the cell's equally spaced points.
  weald::Sampler& sampler(int cell) { return samplers_[are_faces_ ? faces_[cell].face : 0]; }

  /// Of a face. Writes [point][direction].
  void normals(int cell, double* tuples) {
    weald::Sampler& face = samplers_[faces_[cell].face];
    mesh_.place(face, element(cell));
    for (int point = 0; point < face.size(); ++point) {
      for (int i = 0; i < 3; ++i) *tuples++ = face.normals(i)[point];
    }
  }

private:
  weald::World world_;
  weald::Mesh mesh_;
  bool are_faces_;
  std::vector<bool> is_selected_;         // for each boundary
  std::vector<int> numbers_;              // likewise
  std::vector<weald::Sampler> samplers_;  // of the volume, or of each face
  std::vector<weald::BoundaryFace> faces_;
  std::int64_t first_ = 0;
  std::int64_t global_count_ = 0;
};

}  // namespace vtk
