#include "state/snapshot.hpp"

#include <algorithm>
#include <utility>

#include <weald/error.hpp>

#include "space/element_access.hpp"
#include "state/degree_change.hpp"
#include "state/discontinuous.hpp"
#include "state/hash.hpp"

namespace weald::engine {
namespace {

std::string flags_name(const BlockItem& item) { return item.name + ": has tail"; }
std::string tails_name(const BlockItem& item) { return item.name + ": tails"; }

}  // namespace

Snapshot::Snapshot(const Registry& state, std::int64_t step, nlohmann::ordered_json run)
    : state_(&state) {
  const Mesh& mesh = state.space()->mesh();
  manifest_ = {step, mesh.forest().cuts(), {}, {}, std::move(run)};
  add("leaves", sizeof(Leaf),
      {[&mesh] { return std::as_bytes(std::span(mesh.forest().leaves())); }, false, {}});
  for (const VectorItem& item : state.vectors) {
    const std::size_t width = item.count * mesh.nodes_per_element();
    const auto pack = [this, &mesh, &item, width] {
      packed_.resize(mesh.element_count() * width);
      for (int e = 0; e < mesh.element_count(); ++e) {
        gather_unresolved(item.values, e, &packed_[e * width]);
      }
      return std::as_bytes(std::span(packed_));
    };
    add(item.name, width * sizeof(double), {pack, item.is_observer, {}});
  }
  for (const BlockItem& item : state.blocks) {
    add(item.name, item.count * sizeof(double),
        {[&item] { return std::as_bytes(std::span(item.values)); }, item.is_observer, {}});
    if (item.tails.width() > 0) add_tails(item);
  }
  for (const ArrayItem& item : state.scalars) manifest_.scalars[item.name] = item.values;
}

void Snapshot::add_tails(const BlockItem& item) {
  const auto hold = [this](std::vector<double> values) {
    packed_ = std::move(values);
    return std::as_bytes(std::span(packed_));
  };
  const Tails& tails = item.tails;
  add(flags_name(item), sizeof(double),
      {[hold, &tails] { return hold(tails.flags()); }, false, {}});
  add(tails_name(item), tails.width() * sizeof(double),
      {[hold, &tails] { return hold(tails.packed()); }, false, {}},
      cuts_from_count(state_->space()->world(), tails.count()));
}

void Snapshot::add(const std::string& name, std::uint64_t record_bytes, Part part) {
  add(name, record_bytes, std::move(part), manifest_.partition);
}

void Snapshot::add(const std::string& name, std::uint64_t record_bytes, Part part,
                   const Cuts& cuts) {
  part.first = cuts[state_->space()->world().rank()];
  manifest_.sections.push_back({name, byte_count_, record_bytes, 0});
  parts_.push_back(std::move(part));
  byte_count_ += record_bytes * cuts.back();
}

Snapshot::Piece Snapshot::piece(std::size_t index) {
  Part& part = parts_.at(index);
  const Section& section = manifest_.sections[index];
  const std::int64_t first = part.first;
  const std::span<const std::byte> bytes = part.pack();
  if (!part.checksum) part.checksum = hash_records(bytes, section.record_bytes, first);
  return {section.offset + first * section.record_bytes, bytes};
}

void Snapshot::sum_checksums() {
  std::vector<std::uint64_t> sums(parts_.size());
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    if (!parts_[index].checksum) piece(index);
    sums[index] = parts_[index].checksum.value_or(0);
  }
  state_->space()->world().sum(sums);
  for (std::size_t index = 0; index < sums.size(); ++index) {
    manifest_.sections[index].checksum = sums[index];
  }
}

const std::string& Snapshot::manifest() {
  sum_checksums();
  if (text_.empty()) {
    text_ = manifest_.text();
    state_->space()->world().broadcast(text_);
  }
  return text_;
}

std::string Snapshot::hash() {
  sum_checksums();
  std::uint64_t hash = manifest_.step;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    if (parts_[index].is_observer) continue;
    hash = hash_bytes(std::as_bytes(std::span(&manifest_.sections[index].checksum, 1)), hash);
  }
  for (const ArrayItem& item : state_->scalars) {
    if (!item.is_observer) hash = hash_bytes(std::as_bytes(std::span(item.values)), hash);
  }
  return hexadecimal(hash);
}

Restoration::Restoration(const World& world, Manifest manifest, Reader reader)
    : world_(&world),
      manifest_(std::move(manifest)),
      reader_(std::move(reader)),
      cuts_(even_cuts(manifest_.partition.back(), world.size())) {
  if (keeps_partition()) cuts_ = manifest_.partition;
}

template <class T>
std::vector<T> Restoration::read(const Section& section, const Cuts& cuts) const {
  const std::int64_t first = cuts[world_->rank()];
  std::vector<T> records((cuts[world_->rank() + 1] - first) * section.record_bytes / sizeof(T));
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(records));
  reader_(section.offset + first * section.record_bytes, bytes);
  std::uint64_t checksum = hash_records(bytes, section.record_bytes, first);
  world_->sum({&checksum, 1});
  if (checksum != section.checksum) {
    throw Error(Fault::system, "its section \"", section.name, "\" does not match its checksum.");
  }
  return records;
}

std::vector<Leaf> Restoration::leaves() const {
  return read<Leaf>(manifest_.sections.at(0), cuts_);
}

void Restoration::fill_discontinuous(BlockItem& item, const Mesh& mesh, int saved_degree) const {
  const Cuts& cuts = mesh.forest().cuts();
  const Section* section = manifest_.find(item.name);
  const Section* flags = manifest_.find(flags_name(item));
  const Section* tails = manifest_.find(tails_name(item));
  const std::size_t width = section != nullptr ? section->record_bytes / sizeof(double) : 0;
  const std::size_t tail_width = item.tails.width();
  const bool is_regraded = saved_degree != mesh.degree();
  const bool fits = is_regraded
                        ? std::cmp_greater_equal(
                              width, item.components * power(saved_degree + 1, mesh.dimension()))
                        : width == item.count;
  if (section == nullptr || !fits) {
    throw Error(Fault::bad_input, "it lacks the state \"", item.name,
                "\" in the form that this case needs. Resume with the options that it had.");
  }
  // Even the sub-cells of the highest degree take less than this many records of the lowest.
  const std::size_t widest = 4096 * item.count;
  if (width > widest || (flags != nullptr && flags->record_bytes != sizeof(double)) ||
      (tails != nullptr &&
       (tails->record_bytes == 0 || tails->record_bytes / sizeof(double) > widest))) {
    throw Error(Fault::system, "its state \"", item.name, "\" has records of a faulty size.");
  }
  item.values = read<double>(*section, cuts);
  // The values at the nodes can stand without the tails, as when a limiter is switched on or off.
  if (flags != nullptr && tails != nullptr &&
      (is_regraded || tails->record_bytes == tail_width * sizeof(double))) {
    const std::vector<double> has_tail = read<double>(*flags, cuts);
    item.tails = {tails->record_bytes / sizeof(double), has_tail,
                  read<double>(*tails, cuts_of_tails(*world_, has_tail))};
  }
  if (is_regraded) regrade_discontinuous(item, mesh, saved_degree, width, tail_width);
}

void Restoration::fill(Registry& state, int saved_degree) const {
  const Mesh& mesh = state.space()->mesh();
  const DegreeChange change(mesh, saved_degree);
  const auto is_interpolated = [&](const auto& item) {
    return saved_degree != mesh.degree() && item.transfer == Transfer::interpolate;
  };
  const auto stored = [&](const auto& item, std::size_t width) -> const Section* {
    if (is_interpolated(item)) width = change.old_width(width);
    const Section* section = manifest_.find(item.name);
    return section != nullptr && section->record_bytes == width * sizeof(double) ? section
                                                                                 : nullptr;
  };
  const auto vector_width = [&](const VectorItem& item) {
    return item.count * mesh.nodes_per_element();
  };

  // What adaptation resets can be done without, but only as a whole: its parts belong together.
  bool has_all_resets = saved_degree == mesh.degree();
  const auto require = [&](const auto& item, bool is_stored) {
    if (is_stored || item.is_observer) return;
    if (item.transfer != Transfer::reset) {
      throw Error(Fault::bad_input, "it lacks the state \"", item.name,
                  "\" that this case needs. A field, such as a scalar, cannot be added on resume.");
    }
    has_all_resets = false;
  };
  const auto has_scalars = [&](const ArrayItem& item) {
    return manifest_.scalars.contains(item.name) &&
           manifest_.scalars.at(item.name).size() == item.count;
  };
  for (const VectorItem& item : state.vectors) require(item, stored(item, vector_width(item)));
  for (const BlockItem& item : state.blocks) {
    require(item, item.is_discontinuous() || stored(item, item.count) != nullptr);
  }
  for (const ArrayItem& item : state.scalars) require(item, has_scalars(item));
  const auto is_wanted = [&](const auto& item) {
    return has_all_resets || item.transfer != Transfer::reset;
  };

  for (VectorItem& item : state.vectors) {
    const std::size_t width = vector_width(item);
    const Section* section = stored(item, width);
    if (section == nullptr || !is_wanted(item)) continue;
    std::vector<double> records = read<double>(*section, mesh.forest().cuts());
    if (is_interpolated(item)) {
      change.fill(item.values, std::move(records));
      continue;
    }
    for (int e = 0; e < mesh.element_count(); ++e) {
      store_unresolved(item.values, e, &records[e * width]);
    }
  }
  for (BlockItem& item : state.blocks) {
    if (item.is_discontinuous()) {
      fill_discontinuous(item, mesh, saved_degree);
      continue;
    }
    const Section* section = stored(item, item.count);
    if (section == nullptr || !is_wanted(item)) continue;
    item.values = read<double>(*section, mesh.forest().cuts());
    if (is_interpolated(item)) item.values = change.interpolated(item.values);
  }
  for (ArrayItem& item : state.scalars) {
    if (has_scalars(item) && is_wanted(item)) {
      std::ranges::copy(manifest_.scalars.at(item.name), item.values.begin());
    }
  }
}

}  // namespace weald::engine
