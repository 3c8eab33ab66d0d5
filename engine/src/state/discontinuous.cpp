#include "state/discontinuous.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <numeric>
#include <span>
#include <utility>

#include <weald/sampler.hpp>

#include "mesh/lineage.hpp"

namespace weald::engine {
namespace {

/// The L2 projection onto the Gauss nodes of `to`, from those of `from` on the part of the interval
/// that has this middle and half-length. It is exact from a lower degree.
Matrix projection(int from, int to, double middle, double reach) {
  const Rule source = gauss(from + 1);
  const Rule target = gauss(to + 1);
  if (from < to) return interpolation(source.points, target.points);
  std::vector<double> places = source.points;
  for (double& place : places) place = middle + reach * place;
  Matrix matrix = interpolation(target.points, places).transposed();
  for (int i = 0; i <= to; ++i) {
    for (int j = 0; j <= from; ++j) matrix(i, j) *= reach * source.weights[j] / target.weights[i];
  }
  return matrix;
}

Matrix gauss_to_half(int degree, double middle) {
  const std::vector<double> nodes = gauss(degree + 1).points;
  std::vector<double> places = nodes;
  for (double& place : places) place = middle + place / 2;
  return interpolation(nodes, places);
}

/// Consecutive elements of one degree, with their geometry.
class Brood {
public:
  Brood(int dimension, int degree, std::size_t width, std::span<double> records, Tails& tails)
      : degree_(degree),
        nodes_(power(degree + 1, dimension)),
        shape_width_(dimension * nodes_),
        width_(width),
        records_(records),
        tails_(tails),
        sampler_(Sampler::of_volume(dimension, degree, gauss(degree + 1))) {}

  /// `shape(element, coordinates)` writes the coordinates of each.
  template <class Shape>
  void move_to(int first, int count, Shape shape) {
    first_ = first;
    count_ = count;
    coordinates_.resize(count * shape_width_);
    for (int k = 0; k < count; ++k) shape(first + k, &coordinates_[k * shape_width_]);
  }

  void find_volumes() {
    volumes_.resize(count_ * nodes_);
    for (int k = 0; k < count_; ++k) {
      std::copy_n(&coordinates_[k * shape_width_], shape_width_, sampler_.node_coordinates());
      sampler_.update(false);
      std::copy_n(sampler_.weights(), nodes_, &volumes_[k * nodes_]);
    }
  }

  int count() const { return count_; }
  std::size_t nodes() const { return nodes_; }
  const std::vector<double>& coordinates() const { return coordinates_; }
  double* values(int k, int component) const {
    return &records_[(first_ + k) * width_ + component * nodes_];
  }

  double volume() const { return std::accumulate(volumes_.begin(), volumes_.end(), 0.0); }
  double integral(int component) const {
    double sum = 0;
    for (int k = 0; k < count_; ++k) {
      const double* at_nodes = values(k, component);
      sum += std::inner_product(at_nodes, at_nodes + nodes_, &volumes_[k * nodes_], 0.0);
    }
    return sum;
  }
  void shift(int component, double amount) const {
    for (int k = 0; k < count_; ++k) {
      for (double& value : std::span(values(k, component), nodes_)) value += amount;
    }
  }

  /// For a plugin, with copies of the tails.
  weald_generation lend() {
    const std::size_t width = tails_.width();
    lent_tails_.assign(count_ * width, 0);
    for (int k = 0; k < count_; ++k) {
      std::ranges::copy(tails_[first_ + k], lent_tails_.data() + k * width);
      has_tails_[k] = tails_[first_ + k].empty() ? 0 : 1;
    }
    return {sizeof(weald_generation),
            count_,
            degree_,
            width_,
            values(0, 0),
            volumes_.data(),
            coordinates_.data(),
            width,
            lent_tails_.data(),
            has_tails_.data()};
  }
  void keep_lent_tails() {
    const std::size_t width = tails_.width();
    for (int k = 0; k < count_; ++k) {
      if (has_tails_[k] == 0) continue;
      tails_.add(first_ + k);
      std::copy_n(lent_tails_.data() + k * width, width, tails_[first_ + k].data());
    }
  }

private:
  int degree_;
  std::size_t nodes_, shape_width_, width_;
  std::span<double> records_;
  Tails& tails_;
  Sampler sampler_;
  int first_ = 0, count_ = 0;
  std::vector<double> coordinates_, volumes_, lent_tails_;
  std::array<std::uint8_t, 8> has_tails_{};
};

/// Fills `after` by `along(sibling)`, a matrix for each direction, and gives it the mean of
/// `before`.
template <class Along>
void project(int dimension, int components, const Brood& before, const Brood& after, Along along) {
  TensorProduct product;
  std::vector<double> part(after.nodes());
  for (int c = 0; c < components; ++c) {
    for (int k = 0; k < std::max(before.count(), after.count()); ++k) {
      product.apply(dimension, along(k), 0, before.values(k % before.count(), c), part.data());
      double* values = after.values(k % after.count(), c);
      std::transform(part.begin(), part.end(), values, values, std::plus<>());
    }
    after.shift(c, before.integral(c) / before.volume() - after.integral(c) / after.volume());
  }
}

void let_amend(const BlockItem& item, Brood& before, Brood& after) {
  if (!item.amend) return;
  item.amend(before.lend(), after.lend());
  after.keep_lent_tails();
}

/// A run of old elements, and the new ones that take their place.
struct Succession {
  int old_first, old_count, new_first, new_count;

  bool is_change() const { return old_count != new_count; }
};

std::vector<Succession> successions(int dimension, std::span<const double> old_levels,
                                    std::span<const Leaf> leaves) {
  std::vector<Succession> result;
  for (int old = 0, now = 0; now < std::ssize(leaves);) {
    const int growth = leaves[now].level - static_cast<int>(old_levels[old]);
    result.push_back({old, growth < 0 ? 1 << dimension : 1, now, growth > 0 ? 1 << dimension : 1});
    old += result.back().old_count;
    now += result.back().new_count;
  }
  return result;
}

/// The partition of the old elements that gives each rank the forebears of its own in `target`,
/// whose cuts part no family.
Cuts cuts_of_forebears(const Mesh& old, const Forest& adapted, const Cuts& target) {
  const std::vector<Origin> origins =
      lineage(old.dimension(), old.forest().leaves(), adapted.leaves());
  const std::int64_t first = adapted.cuts()[old.world().rank()];
  std::vector<std::uint64_t> cuts(target.size());
  for (std::size_t rank = 0; rank < cuts.size(); ++rank) {
    const std::int64_t element = target[rank] - first;
    if (element >= 0 && element < std::ssize(origins)) {
      cuts[rank] = old.first_element() + origins[element].element;
    } else if (target[rank] == target.back() && old.world().is_root()) {
      cuts[rank] = old.forest().global_count();
    }
  }
  old.world().sum(cuts);
  return {cuts.begin(), cuts.end()};
}

/// On a curved mesh, children do not quite fill their parent, and an element changes its shape when
/// a face begins to hang. Keeping each mean then gains or loses a little, which this gives back.
class Ledger {
public:
  explicit Ledger(int components) : components_(components), sums_(2 * components + 3) {}

  void enter(const Brood& before, const Brood& after, bool takes_shift) {
    for (int c = 0; c < components_; ++c) {
      sums_[3 + c] += after.integral(c) - before.integral(c);
      sums_[3 + components_ + c] += before.integral(c);
    }
    sums_[0] += before.volume();
    sums_[1] += after.volume() - before.volume();
    if (takes_shift) sums_[2] += after.volume();
  }

  /// Collective. What to add to each component in the elements that take it. Volume that the domain
  /// has gained comes with the mean of what has changed, so a uniform state needs no shift.
  std::vector<double> shifts(const World& world) {
    world.reduce(Reduction::sum, sums_);
    std::vector<double> shifts(components_);
    for (int c = 0; c < components_ && sums_[2] > 0; ++c) {
      shifts[c] = (sums_[3 + components_ + c] / sums_[0] * sums_[1] - sums_[3 + c]) / sums_[2];
    }
    return shifts;
  }

private:
  int components_;
  // The old volume, its gain, the volume to shift, the gain of each integral, and each old one.
  std::vector<double> sums_;
};

}  // namespace

// The old elements move first, to where the shapes of the new ones are known.
void carry_discontinuous(BlockItem& item, const Mesh& old, const Forest& adapted,
                         const Mesh& target) {
  const World& world = old.world();
  const int dimension = old.dimension();
  const int degree = old.degree();
  const std::size_t shape_width = static_cast<std::size_t>(dimension) * old.nodes_per_element();
  std::vector<double> levels, shapes(old.element_count() * shape_width);
  for (int e = 0; e < old.element_count(); ++e) {
    levels.push_back(old.leaf(e).level);
    old.coordinates(e, &shapes[e * shape_width]);
  }
  const Cuts& from = old.forest().cuts();
  const Cuts to = cuts_of_forebears(old, adapted, target.forest().cuts());
  levels = redistribute(world, from, to, std::move(levels), 1);
  shapes = redistribute(world, from, to, std::move(shapes), shape_width);
  std::vector<double> records = redistribute(world, from, to, std::move(item.values), item.count);
  Tails tails = std::move(item.tails);
  tails.redistribute(world, from, to);
  item.values.assign(target.element_count() * item.count, 0);
  item.tails = {tails.width(), static_cast<std::size_t>(target.element_count())};

  Brood before(dimension, degree, item.count, records, tails);
  Brood after(dimension, degree, item.count, item.values, item.tails);
  const auto move_to = [&](const Succession& it) {
    before.move_to(it.old_first, it.old_count, [&](int e, double* x) {
      std::copy_n(&shapes[e * shape_width], shape_width, x);
    });
    after.move_to(it.new_first, it.new_count, [&](int e, double* x) { target.coordinates(e, x); });
    if (before.coordinates() == after.coordinates()) return false;
    before.find_volumes();
    after.find_volumes();
    return true;
  };
  const std::array to_child{gauss_to_half(degree, -0.5), gauss_to_half(degree, 0.5)};
  const std::array to_parent{projection(degree, degree, -0.5, 0.5),
                             projection(degree, degree, 0.5, 0.5)};
  const std::vector<Succession> all = successions(dimension, levels, target.forest().leaves());
  Ledger ledger(item.components);
  for (const Succession& it : all) {
    const bool has_new_shape = move_to(it);
    if (it.is_change()) {
      const std::array<Matrix, 2>& halves = it.new_count > 1 ? to_child : to_parent;
      project(dimension, item.components, before, after, [&](int k) {
        return std::array{&halves[k & 1], &halves[k >> 1 & 1], &halves[k >> 2]};
      });
    } else {
      std::copy_n(before.values(0, 0), item.count, after.values(0, 0));
      item.tails.take(it.new_first, tails, it.old_first);
    }
    if (has_new_shape) ledger.enter(before, after, it.is_change());
  }
  const std::vector<double> shifts = ledger.shifts(world);
  world.together([&] {
    for (const Succession& it : all) {
      if (!it.is_change()) continue;
      move_to(it);
      for (int c = 0; c < item.components; ++c) after.shift(c, shifts[c]);
      let_amend(item, before, after);
    }
  });
}

void regrade_discontinuous(BlockItem& item, const Mesh& mesh, int old_degree, std::size_t old_width,
                           std::size_t tail_width) {
  const int dimension = mesh.dimension();
  std::vector<double> records = std::move(item.values);
  Tails tails = std::move(item.tails);
  item.values.assign(mesh.element_count() * item.count, 0);
  item.tails = {tail_width, static_cast<std::size_t>(mesh.element_count())};
  Brood before(dimension, old_degree, old_width, records, tails);
  Brood after(dimension, mesh.degree(), item.count, item.values, item.tails);
  const Matrix regrade = projection(old_degree, mesh.degree(), 0, 1);
  // The old shapes are gone, and are taken from the new.
  const Matrix to_old_shape =
      interpolation(gauss_lobatto(mesh.degree() + 1).points, gauss_lobatto(old_degree + 1).points);
  TensorProduct product;
  mesh.world().together([&] {
    for (int element = 0; element < mesh.element_count(); ++element) {
      after.move_to(element, 1, [&](int e, double* x) { mesh.coordinates(e, x); });
      before.move_to(element, 1, [&](int, double* x) {
        for (int i = 0; i < dimension; ++i) {
          product.apply(dimension, to_old_shape, &after.coordinates()[i * after.nodes()],
                        x + i * before.nodes());
        }
      });
      before.find_volumes();
      after.find_volumes();
      project(dimension, item.components, before, after,
              [&](int) { return std::array{&regrade, &regrade, &regrade}; });
      let_amend(item, before, after);
    }
  });
}

}  // namespace weald::engine
