#include "abaqus.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "abaqus_cards.hpp"
#include "abaqus_sets.hpp"
#include "abaqus_types.hpp"
#include "hohqmesh.hpp"

namespace mesh_file {
namespace {

/// Turns a point about the axis from `a` to `b` (Rodrigues).
Point turned(const Point& point, const Point& a, const Point& b, double degrees) {
  const double length = std::hypot(b[0] - a[0], b[1] - a[1], b[2] - a[2]);
  const double cosine = std::cos(degrees * weald::pi / 180);
  const double sine = std::sin(degrees * weald::pi / 180);
  Point axis{}, arm{}, result{};
  double along = 0;
  for (int i = 0; i < 3; ++i) {
    axis[i] = (b[i] - a[i]) / length;
    arm[i] = point[i] - a[i];
    along += axis[i] * arm[i];
  }
  for (int i = 0; i < 3; ++i) {
    const double across =
        axis[(i + 1) % 3] * arm[(i + 2) % 3] - axis[(i + 2) % 3] * arm[(i + 1) % 3];
    result[i] = a[i] + cosine * arm[i] + sine * across + (1 - cosine) * along * axis[i];
  }
  return result;
}

/// As in "7, 0,5, 1,25, 0,0": no point, and a space after only some of the commas.
bool has_decimal_comma(const std::vector<std::string_view>& values) {
  std::size_t cramped = 0;
  for (std::size_t i = 1; i < values.size(); ++i) {
    if (values[i].find('.') != std::string_view::npos) return false;
    if (values[i].data() == values[i - 1].data() + values[i - 1].size() + 1) ++cramped;
  }
  return cramped > 0 && cramped + 1 < values.size();
}

class AbaqusReader {
public:
  AbaqusReader(Scanner& file, Listing& listing)
      : file_(file), listing_(listing), cards_(read_cards(file)) {}

  void read() {
    survey();
    AbaqusSets sets(cards_, listing_);
    for_cards("NODE", [&](const Card& card) { read_nodes(card); });
    for_cards("ELEMENT", [&](const Card& card) { read_elements(card, sets); });
    if (listing_.elements[3].empty()) recognise_serendipity();
    for_cards("ELSET", [&](const Card& card) { sets.read_set(card); });
    for_cards("NSET", [&](const Card& card) { sets.read_set(card); });
    for_cards("SURFACE", [&](const Card& card) { sets.read_surface(card); });
    sets.list();
    read_hohqmesh_comments(file_, listing_);
    for_cards("INSTANCE", [&](const Card& card) { place_instance(card); });
  }

private:
  template <class Read>
  void for_cards(const char* keyword, const Read& read) {
    for (const Card& card : cards_) {
      if (card.keyword == keyword) read(card);
    }
  }

  /// Refuses what would change the mesh unseen, and drops an assembly's reference points.
  void survey() {
    const std::set<std::string> generators{"NGEN", "NFILL", "NCOPY", "NMAP", "ELGEN", "ELCOPY"};
    std::vector<std::string> open;
    std::set<std::string> seen;
    for (Card& card : cards_) {
      const std::string& word = card.keyword;
      const bool is_mesh = word == "NODE" || word == "ELEMENT";
      if (word == "INCLUDE" || (is_mesh && card.has("INPUT"))) {
        file_.fail_at(card.offset, "this refers to another file. Paste that one's lines in here.");
      }
      if (generators.count(word) > 0 || (word == "SYSTEM" && Rows(card).next()) ||
          (word == "NODE" && card.has("SYSTEM") && folded(card["SYSTEM"]) != "R")) {
        file_.fail_at(card.offset,
                      "weald does not generate or transform nodes and elements as this *", word,
                      " asks. Export a mesh that lists them all, in Cartesian coordinates.");
      }
      if (word == "PART" || word == "INSTANCE" || word == "ASSEMBLY") {
        if (!seen.insert(word).second) {
          file_.fail_at(card.offset, "this is a second *", word, ", and parts share no nodes. ",
                        "Merge them, and export the mesh as one part.");
        }
        open.push_back(word);
      }
      if (!open.empty() && word == "END" + open.back()) open.pop_back();
      card.is_in_assembly = open.empty() ? seen.count("ASSEMBLY") > 0 : open.back() == "ASSEMBLY";
      if (card.is_in_assembly && !open.empty() && (is_mesh || word == "NSET") &&
          !card.has("INSTANCE")) {
        card.keyword.clear();
      }
    }
    if (!open.empty()) file_.fail_as_truncated("it lacks *END " + open.back());
    listing_.may_be_truncated = !cards_.empty() && cards_.back().keyword == "ELEMENT";
  }

  void read_nodes(const Card& card) {
    for (Rows rows(card); rows.next();) {
      const auto& values = rows.values();
      const std::int64_t number = file_.integer(values[0], "a node number");
      const std::size_t offset = file_.offset_of(values[0]);
      // Three more values are a shell's normal.
      const bool has_normal = values.size() == 7 && !has_decimal_comma(values);
      if (values.size() != 3 && values.size() != 4 && !has_normal) {
        if (values.size() < 3) fail_if_last(values.back());
        file_.fail_at(offset, "node ", number, " should have two or three coordinates.",
                      values.size() > 4 ? " Write decimals with a point, not a comma." : "");
      }
      Point point{};
      for (std::size_t i = 1; i < std::min<std::size_t>(values.size(), 4); ++i) {
        if (!values[i].empty()) point[i - 1] = file_.real(values[i], "a coordinate");
      }
      listing_.add_node(number, point, offset);
    }
  }

  void fail_if_last(std::string_view value) const {
    const std::string_view rest = file_.bytes().substr(file_.offset_of(value) + value.size());
    if (rest.find_first_not_of(", \t\r\n") == std::string_view::npos) {
      file_.fail_as_truncated("its last line is not whole");
    }
  }

  void read_elements(const Card& card, AbaqusSets& sets) {
    const std::optional<AbaqusType> type = abaqus_type(folded(card["TYPE"]));
    if (!type) {
      file_.fail_at(card.offset, "the element type ", excerpt(card["TYPE"]),
                    " is unknown. Use quadrilaterals such as CPS4, or hexahedra such as C3D8.");
    }
    const Layout* layout = nullptr;
    if (type->misfit.empty()) {
      layout = &listing_.layouts.emplace_back(Layout::abaqus(type->dimension, type->nodes));
    }
    std::vector<std::int64_t>* set = sets.numbers_of_elements(card);
    for (Rows rows(card); rows.next();) {
      Element element{file_.integer(rows.values()[0], "an element number"),
                      file_.offset_of(rows.values()[0]), layout, listing_.members.size()};
      if (layout == nullptr) {
        if (type->dimension == 3) listing_.refuse_shape(element, type->misfit);
        if (!listing_.triangle) listing_.triangle = element;
        return;
      }
      read_members(element, rows, card);
      layout = element.layout;
      sets.add_element(element);
      listing_.elements[type->dimension].push_back(element);
      if (set != nullptr) set->push_back(element.number);
    }
  }

  /// Gmsh writes its orders above 2 under the name of the linear type, which changes the layout.
  void read_members(Element& element, Rows& rows, const Card& card) {
    const int dimension = element.layout->dimension;
    const std::size_t wanted = element.layout->places.size();
    values_.assign(rows.values().begin() + 1, rows.values().end());
    while (values_.size() != wanted && rows.is_open() && rows.next()) {
      values_.insert(values_.end(), rows.values().begin(), rows.values().end());
    }
    if (values_.size() != wanted) {
      if (values_.size() < wanted)
        fail_if_last(values_.empty() ? rows.values()[0] : values_.back());
      const std::optional<Layout> higher = Layout::gmsh_by_count(dimension, values_.size());
      if (!higher || element.layout->order > 1) {
        listing_.fail(element, " has ", values_.size(), " nodes, but its type ", card["TYPE"],
                      " needs ", wanted, ".");
      }
      element.layout = &listing_.layouts.emplace_back(*higher);
    }
    if (file_.offset_of(values_.back()) + values_.back().size() == file_.bytes().size()) {
      listing_.unfinished = element.offset;
    }
    // A quadratic line has its middle between its ends.
    if (dimension == 1 && values_.size() == 3) std::swap(values_[1], values_[2]);
    for (const std::string_view value : values_) {
      listing_.add_member(element, file_.integer(value, "a node number"));
    }
  }

  /// A serendipity quadrilateral of order 4 or 9 has as many nodes as a complete one of order 3 or
  /// 5. It shows by the order of the lines, or by sharing a node that would be inside.
  void recognise_serendipity() {
    std::vector<Element>& quadrilaterals = listing_.elements[2];
    if (quadrilaterals.empty()) return;
    const Layout& assumed = *quadrilaterals.front().layout;
    const std::size_t count = assumed.places.size();
    const int order = static_cast<int>(count / 4);
    if (count % 4 != 0 || order == assumed.order || order > 10) return;
    const auto is_alike = [&](const Element& it) { return it.layout->places.size() == count; };
    std::vector<int> uses(listing_.points.size());
    for (const Node node : listing_.members) ++uses[node];
    const auto shares_inside = [&](const Element& it) {
      const Node* nodes = listing_.nodes_of(it);
      return is_alike(it) && std::any_of(nodes + 4 * assumed.order, nodes + count,
                                         [&](Node node) { return uses[node] > 1; });
    };
    const std::vector<Element>& lines = listing_.elements[1];
    if (lines.empty() ? std::none_of(quadrilaterals.begin(), quadrilaterals.end(), shares_inside)
                      : lines.front().layout->order != order) {
      return;
    }
    const Layout& serendipity = listing_.layouts.emplace_back(Layout::gmsh(2, order, true));
    for (Element& element : quadrilaterals) {
      if (is_alike(element)) element.layout = &serendipity;
    }
  }

  /// A shift, and then a turn about an axis.
  void place_instance(const Card& card) {
    for (Rows rows(card); rows.next();) {
      std::vector<double> v;
      for (const std::string_view value : rows.values()) v.push_back(file_.real(value, "a number"));
      const bool is_turn = v.size() == 7 && !std::equal(&v[0], &v[3], &v[3]);
      if (v.size() > 3 && !is_turn) {
        file_.fail_at(file_.offset_of(rows.values()[0]), "expected a shift of three numbers, or ",
                      "two points of an axis and an angle.");
      }
      for (Point& point : listing_.points) {
        if (is_turn) point = turned(point, {v[0], v[1], v[2]}, {v[3], v[4], v[5]}, v[6]);
        for (std::size_t i = 0; i < v.size() && !is_turn; ++i) point[i] += v[i];
      }
    }
  }

  Scanner& file_;
  Listing& listing_;
  std::vector<Card> cards_;
  std::vector<std::string_view> values_;
};

}  // namespace

void read_abaqus(Scanner& file, Listing& listing) { AbaqusReader(file, listing).read(); }

}  // namespace mesh_file
