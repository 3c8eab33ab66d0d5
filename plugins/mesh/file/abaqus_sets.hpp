// The sets and surfaces of an Abaqus file, from which its boundaries take their names.
#pragma once

#include <set>

#include "abaqus_cards.hpp"
#include "listing.hpp"

namespace mesh_file {

class AbaqusSets {
public:
  AbaqusSets(const std::vector<Card>& cards, Listing& listing);

  /// Refuses a number that is taken.
  void add_element(const Element& element);
  /// Those of the set that an *ELEMENT card names, or null.
  std::vector<std::int64_t>* numbers_of_elements(const Card& card);

  /// An *ELSET or an *NSET.
  void read_set(const Card& card);
  void read_surface(const Card& card);
  /// Hands the sets to the listing.
  void list();

private:
  struct Set {
    std::string name;
    bool is_automatic = true;
    bool is_internal = false;  ///< only a step towards something else that the file defines
    std::vector<std::int64_t> numbers;
  };

  /// Whether it is the assembly's rather than the part's, and the folded name.
  using Key = std::pair<bool, std::string>;
  using Sets = std::map<Key, Set>;

  /// The name that a card defines. The part's is "INSTANCE.NAME" if the assembly has it too.
  std::string name_of(const Card& card, const std::string& parameter) const;
  Set& named_set(Sets& sets, const Card& card, const std::string& parameter) const;
  /// The set that a value of this card names, or null. The assembly sees the part's sets too.
  static Set* find_set(std::string_view value, const Card& card, Sets& sets);
  /// A value is a number or the name of a set, either of which may follow "INSTANCE.".
  std::vector<std::int64_t> numbers_of(std::string_view value, const Card& card, Sets& sets);
  void generate(const std::vector<std::string_view>& values, Set& set);
  /// Counts the numbers that `value` stands for, since a short file could name any amount.
  void charge(std::size_t numbers, std::string_view value);
  /// Without a label, an element of the mesh gives all its faces, and a lower one gives itself.
  bool add_faces(const Element& element, const std::string& label, Patch& patch) const;

  const Scanner& file_;
  Listing& listing_;
  std::unordered_map<std::int64_t, Element> elements_;
  std::string_view instance_;
  std::set<std::pair<std::string, std::string>> assembly_names_;  // keyword and folded name
  Sets element_sets_;
  Sets node_sets_;
  std::size_t numbers_named_ = 0;
};

}  // namespace mesh_file
