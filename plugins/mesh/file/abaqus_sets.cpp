#include "abaqus_sets.hpp"

#include <algorithm>

#include "abaqus_types.hpp"

namespace mesh_file {
namespace {

/// Gmsh calls group 7, if it has no name, "PhysicalLine7" or "PhysicalSurface7". This gives "7".
std::string without_gmsh_prefix(const std::string& name, int dimension) {
  const std::string prefix = dimension == 1 ? "PhysicalLine" : "PhysicalSurface";
  const bool has_it = name.size() > prefix.size() && name.compare(0, prefix.size(), prefix) == 0 &&
                      name.find_first_not_of("0123456789", prefix.size()) == std::string::npos;
  return has_it ? name.substr(prefix.size()) : name;
}

}  // namespace

AbaqusSets::AbaqusSets(const std::vector<Card>& cards, Listing& listing)
    : file_(listing.file), listing_(listing) {
  for (const Card& card : cards) {
    const std::string& word = card.keyword;
    if (word == "INSTANCE") instance_ = card["NAME"];
    if (!card.is_in_assembly) continue;
    assembly_names_.emplace(word, folded(card[word == "SURFACE" ? "NAME" : word]));
  }
}

void AbaqusSets::add_element(const Element& element) {
  if (elements_.try_emplace(element.number, element).second) return;
  listing_.fail(element, " is listed twice. Renumber it.");
}

std::vector<std::int64_t>* AbaqusSets::numbers_of_elements(const Card& card) {
  return card.has("ELSET") ? &named_set(element_sets_, card, "ELSET").numbers : nullptr;
}

void AbaqusSets::charge(std::size_t numbers, std::string_view value) {
  const std::size_t most = 8 * file_.bytes().size() + (1U << 20U);
  numbers_named_ += numbers;
  if (numbers_named_ <= most) return;
  file_.fail_at(
      file_.offset_of(value), "the sets up to here hold over ", most,
      " numbers, the limit for a file of this size. Export only those that the case uses.");
}

std::string AbaqusSets::name_of(const Card& card, const std::string& parameter) const {
  const std::string_view name = card[parameter];
  const std::string& kind = parameter == "NAME" ? card.keyword : parameter;
  const bool is_hidden = !card.is_in_assembly && assembly_names_.count({kind, folded(name)}) > 0;
  return is_hidden ? weald::concat(instance_, '.', name) : std::string(name);
}

AbaqusSets::Set& AbaqusSets::named_set(Sets& sets, const Card& card,
                                       const std::string& parameter) const {
  Set& set = sets[{card.is_in_assembly, folded(card[parameter])}];
  if (set.name.empty()) set.name = name_of(card, parameter);
  return set;
}

AbaqusSets::Set* AbaqusSets::find_set(std::string_view value, const Card& card, Sets& sets) {
  const bool looks_in_assembly = card.is_in_assembly && !card.has("INSTANCE");
  for (const Key& key : {Key{looks_in_assembly, folded(value)}, Key{false, folded(value)},
                         Key{false, folded(value.substr(value.rfind('.') + 1))},
                         Key{card.is_in_assembly, folded(value)}}) {
    if (const auto set = sets.find(key); set != sets.end()) return &set->second;
  }
  return nullptr;
}

std::vector<std::int64_t> AbaqusSets::numbers_of(std::string_view value, const Card& card,
                                                 Sets& sets) {
  const std::string_view local = value.substr(value.rfind('.') + 1);
  if (!local.empty() && local.find_first_not_of("0123456789") == std::string_view::npos) {
    return {file_.integer(local, "a number")};
  }
  if (const Set* set = find_set(value, card, sets)) {
    charge(set->numbers.size(), value);
    return set->numbers;
  }
  if (listing_.triangle) listing_.refuse_shape(*listing_.triangle, "a triangle");
  file_.fail_at(file_.offset_of(value), "no set is named ", excerpt(value), ".");
}

void AbaqusSets::generate(const std::vector<std::string_view>& values, Set& set) {
  std::array<std::int64_t, 3> range{0, 0, 1};
  for (std::size_t i = 0; i < std::min(values.size(), range.size()); ++i) {
    range[i] = file_.integer(values[i], "a number");
  }
  const auto [first, last, step] = range;
  if (first < 0 || last < first || step < 1 ||
      static_cast<std::size_t>((last - first) / step) + set.numbers.size() > file_.bytes().size()) {
    file_.fail_at(file_.offset_of(values[0]), "the file cannot hold the numbers from ", first,
                  " to ", last, " in steps of ", step, ".");
  }
  charge((last - first) / step, values[0]);
  for (std::int64_t i = 0; i <= (last - first) / step; ++i) set.numbers.push_back(first + i * step);
}

void AbaqusSets::read_set(const Card& card) {
  Sets& sets = card.keyword == "NSET" ? node_sets_ : element_sets_;
  Set& set = named_set(sets, card, card.keyword);
  set.is_automatic = false;
  set.is_internal = card.has("INTERNAL");
  for (Rows rows(card); rows.next();) {
    if (card.has("GENERATE")) {
      generate(rows.values(), set);
      continue;
    }
    for (const std::string_view value : rows.values()) {
      if (value.empty() || find_set(value, card, sets) == &set) continue;
      const std::vector<std::int64_t> more = numbers_of(value, card, sets);
      set.numbers.insert(set.numbers.end(), more.begin(), more.end());
    }
  }
  std::sort(set.numbers.begin(), set.numbers.end());
  set.numbers.erase(std::unique(set.numbers.begin(), set.numbers.end()), set.numbers.end());
}

void AbaqusSets::read_surface(const Card& card) {
  const std::string type = folded(card["TYPE"]);
  if (type == "NODE") {
    Set& set = named_set(node_sets_, card, "NAME");
    for (Rows rows(card); rows.next();) {
      const std::vector<std::int64_t> more = numbers_of(rows.values()[0], card, node_sets_);
      set.numbers.insert(set.numbers.end(), more.begin(), more.end());
    }
  }
  if (!type.empty() && type != "ELEMENT") return;
  const int dimension = listing_.dimension();
  Patch patch{name_of(card, "NAME"), dimension - 1, false, {}};
  for (Rows rows(card); rows.next();) {
    const std::string_view subject = rows.values()[0];
    const std::string label = rows.values().size() > 1 ? folded(rows.values()[1]) : "";
    if (Set* set = find_set(subject, card, element_sets_)) set->is_internal = true;
    for (const std::int64_t number : numbers_of(subject, card, element_sets_)) {
      const auto element = elements_.find(number);
      if (element == elements_.end()) {
        file_.fail_at(file_.offset_of(subject), "the surface ", excerpt(patch.name),
                      " uses element ", number, ", which the file does not list.");
      }
      if (!add_faces(element->second, label, patch)) {
        file_.fail_at(file_.offset_of(subject), "element ", number, " has no face ", excerpt(label),
                      ".");
      }
    }
  }
  listing_.patches.push_back(std::move(patch));
}

bool AbaqusSets::add_faces(const Element& element, const std::string& label, Patch& patch) const {
  const int dimension = element.layout->dimension;
  if (label.empty() && dimension <= patch.dimension) return add_faces(element, "SPOS", patch);
  if (label.empty()) {
    for (int face = 1; face <= 2 * dimension; ++face) {
      add_faces(element, "S" + std::to_string(face), patch);
    }
    return true;
  }
  std::vector<Node> corners = abaqus_face(dimension, label);
  for (Node& corner : corners) corner = listing_.nodes_of(element)[corner];
  if (static_cast<int>(corners.size()) == 2 * patch.dimension) {
    patch.faces.push_back(key_of(corners.data(), 2 * patch.dimension));
  }
  return !corners.empty();
}

void AbaqusSets::list() {
  const int face_dimension = listing_.dimension() - 1;
  for (const auto& [key, set] : element_sets_) {
    if (set.is_internal) continue;
    Patch patch{
        without_gmsh_prefix(set.name, face_dimension), face_dimension, set.is_automatic, {}};
    for (const std::int64_t number : set.numbers) {
      const auto element = elements_.find(number);
      if (element != elements_.end() && element->second.layout->dimension == face_dimension) {
        add_faces(element->second, "", patch);
      }
    }
    listing_.patches.push_back(std::move(patch));
  }
  for (const auto& [key, set] : node_sets_) {
    if (set.is_internal) continue;
    NodeSet& listed = listing_.node_sets.emplace_back(
        NodeSet{without_gmsh_prefix(set.name, face_dimension), {}, element_sets_.count(key) > 0});
    for (const std::int64_t number : set.numbers) {
      if (const std::optional<Node> node = listing_.find_node(number))
        listed.nodes.push_back(*node);
    }
  }
}

}  // namespace mesh_file
