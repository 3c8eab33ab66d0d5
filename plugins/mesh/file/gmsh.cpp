#include "gmsh.hpp"

#include <cstdlib>
#include <map>

#include <weald/text.hpp>

#include "gmsh_types.hpp"
#include "gmsh_values.hpp"

namespace mesh_file {
namespace {

/// The dimension and the number of an entity or a physical group.
using Tag = std::pair<std::int64_t, std::int64_t>;
using Groups = std::vector<std::int64_t>;

class GmshReader {
public:
  GmshReader(Scanner& file, Listing& listing)
      : file_(file), listing_(listing), text_(file), values_(file) {}

  void read() {
    while (file_.skip_space()) {
      const std::string_view heading = file_.line();
      if (heading.front() != '$') {
        file_.fail_at(file_.offset_of(heading), "expected a section such as $Nodes, but found ",
                      excerpt(heading), ".");
      }
      read_section(heading);
    }
    listing_.has_only_empty_groups = !has_blocks_ && !names_.empty() && !has_grouped_element_;
    for (auto& [group, faces] : faces_) {
      const auto name = names_.find(group);
      listing_.patches.push_back(
          {name != names_.end() ? name->second : std::to_string(group.second),
           static_cast<int>(group.first), false, std::move(faces)});
    }
  }

private:
  void read_section(std::string_view heading) {
    const std::string end = weald::concat("$End", heading.substr(1));
    if (heading == "$NOD") refuse_version(heading, "1");
    const std::size_t end_offset = file_.bytes().find(end, file_.offset());
    if (end_offset == std::string_view::npos) file_.fail_as_truncated("it lacks " + excerpt(end));

    if (heading == "$MeshFormat") {
      read_format();
    } else if (heading == "$PhysicalNames") {
      read_names();
    } else if (heading == "$Entities" || heading == "$PartitionedEntities") {
      read_entities(heading != "$Entities");
    } else if (heading == "$Nodes" || heading == "$ParametricNodes") {
      has_blocks_ ? read_node_blocks() : read_node_list(heading != "$Nodes");
    } else if (heading == "$Elements") {
      has_blocks_ ? read_element_blocks() : read_element_list();
    } else if (heading == "$Periodic") {
      read_links();
    } else {
      file_.move_to(end_offset);
    }
    const std::string_view found = file_.word();
    if (found != end) {
      file_.fail_at(file_.offset_of(found), "expected ", end, ", but found ", excerpt(found),
                    ". The section has more entries than its count says.");
    }
  }

  [[noreturn]] void refuse_version(std::string_view at, std::string_view version) const {
    file_.fail_at(file_.offset_of(at), "this is version ", excerpt(version),
                  " of Gmsh's format, but weald reads 2.2 and 4.1. Convert it with: "
                  "gmsh OLD.msh -save -format msh41 -o NEW.msh");
  }

  void read_format() {
    const std::string_view word = file_.word();
    const double version = file_.real(word, "the format's version");
    has_blocks_ = version == 4.1;
    if (!has_blocks_ && (version < 2 || version >= 3)) refuse_version(word, word);
    const bool is_binary = text_.integer("0 for text or 1 for binary") != 0;
    const std::int64_t size_bytes = text_.integer("the size of a number");
    if (!is_binary) return;
    if (size_bytes != 8 && !(has_blocks_ && size_bytes == 4)) {
      file_.fail_at(file_.offset(), "numbers of ", size_bytes,
                    " bytes are unknown. Save it as text.");
    }
    file_.line();
    values_ = GmshValues::binary(file_, has_blocks_ ? static_cast<int>(size_bytes) : 4);
  }

  void read_names() {
    for (std::int64_t left = text_.count("names", 3); left > 0; --left) {
      const std::int64_t dimension = text_.integer("a dimension");
      const std::int64_t number = text_.integer("a physical number");
      std::string_view name = file_.line();
      if (name.size() >= 2 && name.front() == '"' && name.back() == '"') {
        name = trimmed(name.substr(1, name.size() - 2));
      }
      if (!name.empty()) names_[{dimension, number}] = weald::to_utf8(name).value_or("?");
    }
  }

  Groups read_tags() const {
    Groups tags(values_.count("tags"));
    for (std::int64_t& tag : tags) tag = values_.integer("a tag");
    return tags;
  }

  void read_entities(bool is_partitioned) {
    if (is_partitioned) {
      values_.size("a count");
      for (auto left = 2 * values_.count("ghosts", 2); left > 0; --left) values_.integer("a tag");
    }
    std::array<std::int64_t, 4> counts{};
    for (std::int64_t& count : counts) count = values_.count("entities", 5);
    for (int dimension = 0; dimension < 4; ++dimension) {
      for (std::int64_t left = counts[dimension]; left > 0; --left) {
        const std::int64_t number = values_.integer("an entity's number");
        bool is_cut = false;  // between partitions, with the groups of what it cuts
        if (is_partitioned) {
          is_cut = values_.integer("a dimension") != dimension;
          const std::int64_t parent = values_.integer("an entity's number");
          if (!is_cut) parents_[{dimension, number}] = parent;
          read_tags();
        }
        if (dimension == 0) {
          values_.skip_reals(3);
        } else {
          for (Point& end : listing_.entities[{dimension, number}].box.emplace()) {
            for (double& x : end) x = values_.bound();
          }
        }
        const Groups groups = read_tags();
        if (!is_cut) groups_[{dimension, number}] = groups;
        if (dimension > 0) read_tags();
      }
    }
  }

  /// The entity of the model that this one is, or is a partition of.
  std::int64_t whole(std::int64_t dimension, std::int64_t entity) const {
    const auto parent = parents_.find({dimension, entity});
    return parent != parents_.end() ? parent->second : entity;
  }

  /// Version 2 has its counts as text, also in a binary file.
  std::int64_t read_list_length(const char* things) {
    const std::int64_t count = text_.count(things, 2);
    file_.line();
    return count;
  }

  void read_node_list(bool is_parametric) {
    for (std::int64_t left = read_list_length("nodes"); left > 0; --left) {
      const std::size_t offset = values_.offset();
      const std::int64_t number = values_.integer("a node number");
      listing_.add_node(number, values_.point(), offset);
      if (is_parametric) {
        const std::int64_t dimension = values_.integer("a dimension");
        values_.integer("an entity's number");
        values_.skip_reals(dimension % 3);
      }
      if (!values_.is_binary() && !file_.ends_line()) {
        file_.fail_at(offset, "node ", number, " should have three coordinates on its line.");
      }
    }
  }

  /// Calls `read_block`, which returns how many `things` it read, for each block of version 4.
  template <class ReadBlock>
  void read_blocks(const char* things, const ReadBlock& read_block) {
    const std::size_t offset = values_.offset();
    const std::int64_t blocks = values_.count("blocks", 4);
    const std::int64_t announced = values_.count(things, 2);
    values_.size("the lowest number");
    values_.size("the highest number");
    std::int64_t found = 0;
    for (std::int64_t block = 0; block < blocks; ++block) {
      const std::int64_t dimension = values_.integer("a dimension");
      found += read_block(Tag{dimension, values_.integer("an entity's number")});
    }
    if (found != announced) {
      file_.fail_at(offset, "the file announces ", announced, " ", things, ", but its blocks hold ",
                    found, ". Export it again.");
    }
  }

  void read_node_blocks() {
    read_blocks("nodes", [&](const Tag& entity) {
      const bool is_parametric = values_.integer("0 or 1") != 0;
      std::vector<std::int64_t> numbers(values_.count("nodes", 4));
      for (std::int64_t& number : numbers) number = values_.size("a node number");
      for (const std::int64_t number : numbers) {
        const std::size_t offset = values_.offset();
        listing_.add_node(number, values_.point(), offset);
        if (is_parametric) values_.skip_reals(entity.first);
      }
      return static_cast<std::int64_t>(numbers.size());
    });
  }

  void read_element_list() {
    std::int64_t type = 0;
    std::int64_t tags = 0;
    std::int64_t left_in_block = 0;
    Groups groups;
    for (std::int64_t left = read_list_length("elements"); left > 0; --left, --left_in_block) {
      while (values_.is_binary() && left_in_block == 0) {
        type = values_.integer("an element type");
        left_in_block = values_.count("elements", 2);
        tags = values_.count("tags");
      }
      const Element element = start_element();
      if (!values_.is_binary()) {
        type = values_.integer("an element type");
        tags = values_.count("tags");
      }
      groups.clear();
      std::int64_t entity = 0;
      for (std::int64_t tag = 0; tag < tags; ++tag) {
        const std::int64_t value = values_.integer("a tag");
        if (tag == 0 && value != 0) groups.push_back(value);
        if (tag == 1) entity = value;
      }
      finish_element(element, type, entity, groups);
    }
  }

  void read_element_blocks() {
    read_blocks("elements", [&](const Tag& entity) {
      const std::int64_t type = values_.integer("an element type");
      const std::int64_t count = values_.count("elements", 2);
      const Groups& groups = groups_[entity];
      for (std::int64_t i = 0; i < count; ++i) {
        finish_element(start_element(), type, entity.second, groups);
      }
      return count;
    });
  }

  Element start_element() const {
    const std::size_t offset = values_.offset();
    return {values_.size("an element number"), offset, nullptr, listing_.members.size()};
  }

  /// Null for what is not a tensor product.
  const Layout* layout_of(std::int64_t type) {
    const auto [entry, is_new] = layouts_.try_emplace(type, nullptr);
    if (!is_new) return entry->second;
    if (const auto layout = gmsh_layout(type))
      entry->second = &listing_.layouts.emplace_back(*layout);
    return entry->second;
  }

  void finish_element(Element element, std::int64_t type, std::int64_t entity,
                      const Groups& groups) {
    has_grouped_element_ = has_grouped_element_ || !groups.empty();
    element.layout = layout_of(type);
    if (element.layout == nullptr) {
      if (gmsh_triangle_nodes(type) == 0) listing_.refuse_shape(element, gmsh_shape(type));
      if (!listing_.triangle) listing_.triangle = element;
      for (int left = gmsh_triangle_nodes(type); left > 0; --left) values_.size("a node number");
      return;
    }
    const std::size_t count = element.layout->places.size();
    for (std::size_t i = 0; i < count; ++i)
      listing_.add_member(element, values_.size("a node number"));
    if (!values_.is_binary() && !file_.ends_line()) {
      listing_.fail(element, " is of type ", type, ", and should have ", count,
                    " nodes on its line.");
    }
    const int dimension = element.layout->dimension;
    listing_.elements[dimension].push_back(element);
    if (dimension != 1 && dimension != 2) return;
    const FaceKey key = key_of(listing_.nodes_of(element), 2 * dimension);
    listing_.entities[{dimension, whole(dimension, entity)}].faces.push_back(key);
    // A negative number only turns the faces over.
    for (const std::int64_t group : groups) faces_[{dimension, std::abs(group)}].push_back(key);
  }

  void read_links() {
    const GmshValues& values = has_blocks_ ? values_ : text_;
    for (std::int64_t left = values.count("periodic links", 4); left > 0; --left) {
      Link link;
      link.offset = values.offset();
      link.dimension = static_cast<int>(values.integer("a dimension"));
      link.copy = whole(link.dimension, values.integer("an entity's number"));
      link.original = whole(link.dimension, values.integer("an entity's number"));
      if (has_blocks_) {
        link.affine.resize(values.count("coefficients"));
      } else if (file_.bytes().substr(values.offset(), 6) == "Affine") {
        file_.word();
        link.affine.resize(16);
      }
      for (double& coefficient : link.affine) coefficient = values.real("a coefficient");
      if (link.affine.size() != 16) link.affine.clear();
      for (std::int64_t pairs = values.count("periodic nodes", 2); pairs > 0; --pairs) {
        const std::optional<Node> copy = listing_.find_node(values.size("a node number"));
        const std::optional<Node> original = listing_.find_node(values.size("a node number"));
        if (copy && original) link.nodes.emplace_back(*copy, *original);
      }
      listing_.links.push_back(std::move(link));
    }
  }

  Scanner& file_;
  Listing& listing_;
  GmshValues text_;
  GmshValues values_;
  bool has_blocks_ = false;  // version 4
  std::map<std::int64_t, const Layout*> layouts_;
  std::map<Tag, Groups> groups_;  // of each entity
  std::map<Tag, std::int64_t> parents_;
  bool has_grouped_element_ = false;
  std::map<Tag, std::string> names_;
  std::map<Tag, std::vector<FaceKey>> faces_;
};

}  // namespace

void read_gmsh(Scanner& file, Listing& listing) { GmshReader(file, listing).read(); }

}  // namespace mesh_file
