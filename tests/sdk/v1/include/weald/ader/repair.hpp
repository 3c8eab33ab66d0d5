// Takes a step again in a troubled element, on its sub-cells, and gives its neighbours the same
// fluxes. The limiter says where and at which order; this does the arithmetic of one element.
//
// Internal: it may change in any release.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <vector>

#include <weald/ader/boundaries.hpp>
#include <weald/ader/finite_volumes.hpp>
#include <weald/ader/scheme.hpp>

namespace weald::ader {

/// How an element takes a step, from the most accurate to the most robust. A face takes the more
/// robust of its two sides' ways.
enum class Way { polynomial, second_order, first_order };

/// What an element keeps while it or a neighbour is troubled.
struct Patch {
  bool is_of_this_step = false;
  Buffer edges;               ///< as FiniteVolumes::outer_edges()
  Buffer candidate;           ///< the polynomial's, before any of its fluxes was replaced
  Buffer cells;               ///< a troubled element's, after the step
  bool is_flattened = false;  ///< of the polynomial that was fitted to them
  /// Set while `cells` lack only the fluxes through the element's faces.
  std::optional<Way> inner_way;
  // Of a curved element, and kept from step to step:
  Buffer metrics;
  FaceNormals normals;
};

/// What the limiter's elements read of each other. A layer is the cells at one side.
struct Trouble {
  struct Verdict {
    Way way;
    bool is_new;  ///< in this round
  };

  Verdict verdict(int element) const {
    const double* values = (*verdicts)[element];
    return {static_cast<Way>(static_cast<int>(values[0])), values[1] != 0};
  }

  std::optional<SharedValues> verdicts;
  std::optional<SharedValues> ghost_layers, ghost_edges;
  std::vector<std::unique_ptr<Patch>> patches;
};

/// Keep one for each thread.
class Repair {
public:
  [[gnu::cold]] Repair(const Options& options, Scheme& scheme, int thread, const SubcellGrid& grid,
                       const Equations& equations, Subcells& subcells, const Trouble& trouble)
      : scheme_(scheme),
        thread_(thread),
        reference_(scheme.reference()),
        grid_(grid),
        equations_(equations),
        subcells_(subcells),
        trouble_(trouble),
        sides_(2 * reference_.dimension),
        variables_(equations.variables),
        layer_size_(variables_ * grid.face_cells),
        volumes_(scheme.context().mesh(), reference_, grid, equations),
        boundaries_(options, scheme.context(), equations, middles_of(grid.m)),
        mortar_(grid.face, reference_.dimension, variables_),
        cells_(variables_ * grid.cells),
        fluxes_(sides_ * variables_ * reference_.face_nodes) {
    for (Buffer* buffer : {&layer_, &inside_, &outside_, &flux_, &sum_})
      buffer->reserve(layer_size_);
  }

  /// At the start of the step, for one of this rank's sides. The output has spare room.
  void layer(int side, double* output) {
    const int e = side / sides_;
    const double* tail = scheme_.records().tail(e);
    if (tail == nullptr) {
      subcells_.average_at(side % sides_, scheme_.state(e), jacobian(e), output);
      return;
    }
    for (int c = 0; c < variables_; ++c, tail += grid_.cells) {
      for (const int cell : grid_.layers[side % sides_]) *output++ = tail[cell];
    }
  }

  /// The same, for sending.
  void pack_layer(int side, double* output) {
    layer(side, layer_);
    std::copy_n(+layer_, layer_size_, output);
  }

  /// The first time in a step that an element needs its patch.
  void prepare(int e, const Step& step, Patch& patch) {
    const Element element = scheme_.element(e);
    if (!element.geometry.is_affine() && patch.metrics == nullptr) {
      Shape& shape = scheme_.shape(thread_);
      shape.move_to(e);
      patch.metrics = volumes_.metrics_of(shape, element.geometry);
      patch.normals = FaceNormals(shape, grid_.face, reference_.dimension, scheme_.faces(), e);
    }
    start(e, step, patch, Way::second_order);
    volumes_.outer_edges(patch.edges.reserve(sides_ * layer_size_));
    patch.inner_way.reset();
    if (trouble_.verdict(e).way == Way::second_order) {
      advance_within(step, patch, Way::second_order);
    } else {
      const int size = variables_ * reference_.nodes;
      std::copy_n(scheme_.candidate(e), size, patch.candidate.reserve(size));
    }
    patch.is_of_this_step = true;
  }

  /// Sets the patch's cells.
  void redo(int e, const Step& step, Patch& patch) {
    const Way way = trouble_.verdict(e).way;
    if (patch.inner_way != way) {
      start(e, step, patch, way);
      advance_within(step, patch, way);
    }
    patch.inner_way.reset();
    for (int face = 0; face < sides_; ++face) {
      std::fill_n(+sum_, layer_size_, 0.0);
      mortar_.for_parts(scheme_.faces().neighbour(e, face), [&](int part) {
        find_flux(e, face, part, step, patch);
        mortar_.add_back(part, variables_, flux_, sum_);
      });
      const Terms volumes = subcells_.volumes(jacobian(e));
      const double* flux = sum_;
      for (int c = 0; c < variables_; ++c) {
        double* cells = patch.cells + c * grid_.cells;
        for (const int cell : grid_.layers[face]) {
          cells[cell] -= step.length * grid_.m / 2 / volumes.at(0, cell) * *flux++;
        }
      }
    }
  }

  /// Sets the candidate of an element that is not troubled itself.
  void replace_fluxes(int e, const Step& step, const Patch& patch) {
    const int face_size = variables_ * reference_.face_nodes;
    std::fill_n(+fluxes_, sides_ * face_size, 0.0);
    for (int face = 0; face < sides_; ++face) {
      const Neighbour neighbour = scheme_.faces().neighbour(e, face);
      mortar_.for_parts(neighbour, [&](int part) {
        if (way_across(e, neighbour, part) == Way::polynomial) return;
        find_flux(e, face, part, step, patch);
        fit_flux(e, face, part, patch);
        const double* replaced = scheme_.flux(e, face, part, thread_);
        for (int k = 0; k < face_size; ++k) flux_[k] -= replaced[k];
        scheme_.mortar(thread_).add_back(part, variables_, flux_, fluxes_ + face * face_size);
      });
    }
    std::copy_n(+patch.candidate, variables_ * reference_.nodes, scheme_.candidate(e));
    scheme_.kernel(thread_).correct(scheme_.element(e), step, fluxes_, scheme_.candidate(e));
  }

private:
  Terms jacobian(int e) const { return scheme_.element(e).geometry.determinants(); }

  Terms normals(int e, int face, int part, const Patch& patch) const {
    const Geometry& geometry = scheme_.element(e).geometry;
    return geometry.is_affine() ? geometry.normals(face, part) : patch.normals(face, part);
  }

  Way way_across(int e, const Neighbour& neighbour, int part) const {
    const Way own = trouble_.verdict(e).way;
    if (neighbour.across() == Across::boundary) return own;
    return std::max(own, trouble_.verdict(neighbour.element(std::max(part, 0))).way);
  }

  /// What a side, a ghost's too, brings to the Riemann problems of that way.
  const double* states(int element, int side, Way way) {
    if (scheme_.faces().is_ghost(element)) {
      return (way == Way::first_order ? *trouble_.ghost_layers : *trouble_.ghost_edges)[side];
    }
    if (way != Way::first_order)
      return trouble_.patches[element]->edges + side % sides_ * layer_size_;
    layer(side, layer_);
    return layer_;
  }

  void find_outside(int e, int face, int part, Way way, double time, const Patch& patch) {
    const Neighbour neighbour = scheme_.faces().neighbour(e, face);
    if (neighbour.across() == Across::boundary) {
      boundaries_.beyond({e, face, neighbour.boundary()}, time, normals(e, face, part, patch),
                         inside_, outside_);
      return;
    }
    const int which = std::max(part, 0);
    mortar_.outside(neighbour, variables_,
                    states(neighbour.element(which), neighbour.side(which), way), outside_);
  }

  void start(int e, const Step& step, const Patch& patch, Way way) {
    const double* cells = scheme_.records().tail(e);
    if (cells == nullptr) subcells_.average(scheme_.state(e), jacobian(e), cells_);
    volumes_.move_to(scheme_.element(e), patch.metrics, cells != nullptr ? cells : cells_);
    if (way == Way::first_order) return;
    for (int face = 0; face < sides_; ++face) {
      const Neighbour neighbour = scheme_.faces().neighbour(e, face);
      if (neighbour.across() == Across::boundary) layer(sides_ * e + face, inside_);
      std::fill_n(+sum_, layer_size_, 0.0);
      mortar_.for_parts(neighbour, [&](int part) {
        find_outside(e, face, part, Way::first_order, step.time, patch);
        mortar_.add_back(part, variables_, outside_, sum_);
      });
      volumes_.set_beyond(face, sum_);
    }
    volumes_.reconstruct(step);
  }

  void advance_within(const Step& step, Patch& patch, Way way) {
    volumes_.advance(step, way == Way::second_order, patch.cells.reserve(variables_ * grid_.cells));
    patch.inner_way = way;
  }

  void find_flux(int e, int face, int part, const Step& step, const Patch& patch) {
    const Way way = way_across(e, scheme_.faces().neighbour(e, face), part);
    const bool is_first_order = way == Way::first_order;
    mortar_.inside(part, variables_, states(e, sides_ * e + face, way), inside_);
    find_outside(e, face, part, way, step.time + (is_first_order ? 0 : step.length / 2), patch);
    equations_.riemann(is_first_order ? Riemann::rusanov : Riemann::hll, grid_.face_cells, inside_,
                       outside_, normals(e, face, part, patch), flux_);
  }

  /// From the cells of a face to its Gauss points. On a curved face the flux of one uniform state
  /// goes round the fit, which would not give back the points' normals.
  void fit_flux(int e, int face, int part, const Patch& patch) {
    const Geometry& geometry = scheme_.element(e).geometry;
    const auto add_uniform = [&](double sign, int count, Terms normals) {
      for (int c = 0; c < variables_; ++c) {
        std::fill_n(outside_ + c * count, count, inside_[c * grid_.face_cells]);
      }
      equations_.flux(count, outside_, normals, 1, sum_);
      for (int k = 0; k < variables_ * count; ++k) flux_[k] += sign * sum_[k];
    };
    if (!geometry.is_affine()) add_uniform(-1, grid_.face_cells, patch.normals(face, part));
    product_.apply(reference_.dimension - 1, grid_.fit, variables_, flux_, flux_);
    if (!geometry.is_affine()) add_uniform(1, reference_.face_nodes, geometry.normals(face, part));
  }

  Scheme& scheme_;
  int thread_;
  const Reference& reference_;
  const SubcellGrid& grid_;
  const Equations& equations_;
  Subcells& subcells_;
  const Trouble& trouble_;
  int sides_;  // of an element
  int variables_;
  int layer_size_;
  FiniteVolumes volumes_;
  Boundaries boundaries_;
  Mortar mortar_;
  Buffer cells_, fluxes_, layer_, inside_, outside_, flux_, sum_;
  Product product_;
};

}  // namespace weald::ader
