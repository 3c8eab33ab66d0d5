#include "frontal_cholesky.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <numeric>

namespace substructures {

/// Orders the steps and the unknowns.
class FrontalCholesky::Dissection {
public:
  Dissection(FrontalCholesky& factor, int eliminated) : factor_(factor), spans_(eliminated) {
    for (int clique = 0; clique < factor.cliques_.count(); ++clique) {
      for (const std::int32_t unknown : factor.cliques_[clique]) {
        if (unknown < 0 || unknown >= eliminated) continue;
        spans_[unknown] = {std::min(spans_[unknown].first, clique), clique};
      }
    }
    std::vector<int> unknowns(eliminated);
    std::iota(unknowns.begin(), unknowns.end(), 0);
    dissect(0, factor.cliques_.count(), unknowns.begin(), unknowns.end());
  }

private:
  using Iterator = std::vector<int>::iterator;
  /// Fewer pivots than this are not worth another step.
  static constexpr int most_in_a_leaf = 16;

  /// The first and the last clique that have an unknown.
  struct CliqueSpan {
    int first = std::numeric_limits<int>::max();
    int last = 0;
  };

  /// Eliminates the unknowns that only the cliques from `first` up to `end` have.
  void dissect(int first, int end, Iterator from, Iterator to) {
    const bool is_leaf = end - first <= 1 || to - from <= most_in_a_leaf;
    if (!is_leaf) {
      const int cut = best_cut(first, end, from, to);
      const auto right = std::partition(from, to, [&](int u) { return spans_[u].last < cut; });
      const auto both = std::partition(right, to, [&](int u) { return spans_[u].first >= cut; });
      dissect(first, cut, from, right);
      dissect(cut, end, right, both);
      from = both;
    }
    const int first_place = next_place_;
    for (; from != to; ++from) factor_.places_[*from] = next_place_++;
    factor_.steps_.push_back({first_place, next_place_, end, is_leaf, {}, {}});
  }

  /// The cut that parts the fewest unknowns for its balance. It finds the sides of octants.
  int best_cut(int first, int end, Iterator from, Iterator to) {
    const int count = end - first;
    changes_.assign(count + 1, 0);
    for (; from != to; ++from) {
      ++changes_[spans_[*from].first + 1 - first];
      --changes_[spans_[*from].last + 1 - first];
    }
    int best = count / 2;
    double least = std::numeric_limits<double>::infinity();
    for (int cut = 1, parted = 0; cut < count; ++cut) {
      parted += changes_[cut];
      const double cost = (parted + 1.0) / cut / (count - cut);
      if (std::min(cut, count - cut) < count / 8 || cost >= least) continue;
      best = cut;
      least = cost;
    }
    return first + best;
  }

  FrontalCholesky& factor_;
  std::vector<CliqueSpan> spans_;
  std::vector<int> changes_;
  int next_place_ = 0;
};

FrontalCholesky::FrontalCholesky(Cliques cliques, int unknowns, int kept)
    : cliques_(std::move(cliques)), places_(unknowns) {
  if (cliques_.count() == 0) return;
  std::iota(places_.begin(), places_.end(), 0);
  const Dissection dissection(*this, unknowns - kept);
  for (std::int32_t& unknown : cliques_.unknowns) unknown = unknown < 0 ? -1 : places_[unknown];
  find_rests();
}

void FrontalCholesky::find_rests() {
  std::vector<const Step*> waiting;
  std::vector<std::int32_t> touched;
  std::size_t next_unknown = 0;
  for (Step& step : steps_) {
    touched.clear();
    if (step.is_leaf) {
      for (; next_unknown < cliques_.starts[step.end_clique]; ++next_unknown) {
        const std::int32_t place = cliques_.unknowns[next_unknown];
        if (place >= step.last) touched.push_back(place);
      }
      std::sort(touched.begin(), touched.end());
    } else {
      const auto& left = waiting[waiting.size() - 2]->rest;
      const auto& right = waiting.back()->rest;
      std::merge(left.begin(), left.end(), right.begin(), right.end(), std::back_inserter(touched));
      waiting.resize(waiting.size() - 2);
    }
    const auto end = std::unique(touched.begin(), touched.end());
    step.rest.assign(std::lower_bound(touched.begin(), end, step.last), end);
    waiting.push_back(&step);
    work_.resize(std::max<std::size_t>(work_.size(), step.size()));
  }
}

double FrontalCholesky::bytes() const {
  double numbers = 0;
  for (const Step& step : steps_) numbers += trapezium(step.size(), step.pivots());
  return numbers * sizeof(double);
}

// The open matrix, its complement, and those that wait.
double FrontalCholesky::working_bytes() const {
  const auto largest = static_cast<double>(work_.size());
  return 2.5 * largest * largest * sizeof(double);
}

void FrontalCholesky::add(const double* matrix) {
  if (next_clique_ == (open_step_ == 0 ? 0 : steps_[open_step_ - 1].end_clique)) open_step();
  const auto places = cliques_[next_clique_++];
  for (std::size_t j = 0; j < places.size(); ++j, matrix += places.size()) {
    if (places[j] < 0) continue;
    double* column = open_matrix_.column(rows_[places[j]]);
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (places[i] >= places[j]) column[rows_[places[i]]] += matrix[i];
    }
  }
  if (next_clique_ < steps_[open_step_].end_clique) return;
  close_step();
  while (!is_complete() && !steps_[open_step_].is_leaf) {
    open_step();
    close_step();
  }
}

void FrontalCholesky::open_step() {
  const Step& step = steps_[open_step_];
  rows_.resize(places_.size());
  int row = 0;
  for (int place = step.first; place < step.last; ++place) rows_[place] = row++;
  for (const std::int32_t place : step.rest) rows_[place] = row++;
  open_matrix_ = Square(step.size());
  for (int child = 0; child < 2 && !step.is_leaf; ++child) {
    const auto& [earlier, complement] = complements_.back();
    const std::vector<std::int32_t>& places = earlier->rest;
    for (std::size_t j = 0; j < places.size(); ++j) {
      const double* from = complement.column(j);
      double* to = open_matrix_.column(rows_[places[j]]);
      for (std::size_t i = j; i < places.size(); ++i) to[rows_[places[i]]] += from[i];
    }
    complements_.pop_back();
  }
}

void FrontalCholesky::close_step() {
  Step& step = steps_[open_step_++];
  step.front = Front(open_matrix_, step.pivots());
  complements_.emplace_back(&step, std::move(open_matrix_));
}

Square FrontalCholesky::take_complement() {
  Square complement = std::move(complements_.back().second);
  complements_.clear();
  cliques_ = Cliques();
  rows_ = std::vector<std::int32_t>();
  return complement;
}

void FrontalCholesky::condense(double* values) const {
  double* const work = work_.data();
  for (const Step& step : steps_) {
    double* const rest = std::copy(values + step.first, values + step.last, work);
    std::fill_n(rest, step.rest.size(), 0.0);
    step.front.condense(work);
    std::copy(work, rest, values + step.first);
    for (std::size_t i = 0; i < step.rest.size(); ++i) values[step.rest[i]] += rest[i];
  }
}

void FrontalCholesky::extend(double* values) const {
  double* const work = work_.data();
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    double* const rest = std::copy(values + step->first, values + step->last, work);
    for (std::size_t i = 0; i < step->rest.size(); ++i) rest[i] = values[step->rest[i]];
    step->front.extend(work);
    std::copy(work, rest, values + step->first);
  }
}

}  // namespace substructures
