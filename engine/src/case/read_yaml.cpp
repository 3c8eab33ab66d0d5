// yaml-cpp's own tree hides duplicate keys and lets aliases form cycles, so this builds one from
// the parser's events.
#include "case/read_yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <sstream>
#include <utility>
#include <vector>

#include <weald/text.hpp>

#include "case/limits.hpp"
#include "case/slips.hpp"
#include "case/source_text.hpp"

namespace weald::engine {
namespace {

std::ptrdiff_t open_brackets(const std::string& text) {
  return std::ranges::count(text, '(') - std::ranges::count(text, ')');
}

/// Inside `[...]` and `{...}`, YAML splits `max(x, 0)` at the comma. The later pieces arrive as
/// further items of a list, or as keys without values.
void rejoin_arguments(Node& container) {
  std::vector<Node> items;
  std::ptrdiff_t open = 0;
  for (Node& item : container.items) {
    const bool is_piece = container.is_map() ? item.is_null() : item.is_plain;
    if (open <= 0 || !is_piece) {
      open = item.is_plain ? open_brackets(item.text) : 0;
      items.push_back(std::move(item));
      continue;
    }
    const std::string& piece = container.is_map() ? item.key : item.text;
    const Location& end = item.place();
    Node& whole = items.back();
    whole.text.append(", ").append(piece);
    if (end.line == whole.location.line && end.offset > whole.location.offset) {
      whole.location.width = end.offset + end.width - whole.location.offset;
    }
    open += open_brackets(piece);
  }
  container.items = std::move(items);
}

std::string too_deep() {
  return concat("Lists and maps may be nested at most ", limits::nesting, " deep.");
}

class TreeBuilder final : public YAML::EventHandler {
public:
  TreeBuilder(std::shared_ptr<const Source> source, FaultList& faults)
      : source_(std::move(source)), faults_(faults) {}

  Location locate(const YAML::Mark& mark, std::size_t width = 1) const {
    const auto offset = static_cast<std::size_t>(std::max(mark.column, 0));
    return {source_, std::max(mark.line, 0) + 1, offset, width};
  }

  Node take_root() {
    if (!root_.location.source) root_.location = {source_, 1};
    return std::move(root_);
  }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // A closing "---" opens an empty second document, which is harmless.
    if (++documents_ > 2) fail_second_document(locate(mark));
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add(Node::of(Node::Shape::null, locate(mark)), anchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    const bool is_plain = tag == "?";
    Node node = Node::of(Node::Shape::scalar, locate(mark, text.size() + (is_plain ? 0 : 2)));
    node.text = text;
    node.is_plain = is_plain;
    if (!is_plain) expect_sound_quotes(node, tag, static_cast<std::size_t>(mark.pos));
    add(std::move(node), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) fail(locate(mark), "An alias cannot stand inside its own value.");
    charge(found->second, open_.size(), locate(mark));
    add(found->second, YAML::NullAnchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Node::Shape::list, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Node::Shape::map, mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

private:
  struct Container {
    Node node;
    YAML::anchor_t anchor = YAML::NullAnchor;
    bool is_flow = false;
    bool awaits_value = false;  // the last entry of a map has only its key so far
  };

  [[noreturn]] static void fail(const Location& location, const std::string& message) {
    raise_fault({location, ""}, message);
  }
  [[noreturn]] static void fail_second_document(const Location& location) {
    fail(location, "A second YAML document starts here, but a case is a single one.");
  }

  /// yaml-cpp lets these pass, and the value would not be what it seems.
  void expect_sound_quotes(const Node& node, const std::string& tag, std::size_t start) const {
    const std::string_view rest =
        std::string_view(source_->text).substr(std::min(start, source_->text.size()));
    if (rest.starts_with('!') && !tag.starts_with("tag:yaml.org")) {
      fail(node.location, "YAML takes an unquoted \"!\" for a tag. Write (a == 0) for \"not a\".");
    }
    if (rest.substr(0, 1).find_first_of("\"'") == 0 &&
        rest.find(rest[0], 1) == std::string_view::npos) {
      fail(node.location, "This quote is never closed.");
    }
    // It decodes some escapes to bytes that are not UTF-8.
    if (std::ranges::any_of(node.text, is_control) || to_utf8(node.text) != node.text) {
      fail(node.location,
           "This holds a control character. Within double quotes, write \\\\ for \\.");
    }
  }

  void open(Node::Shape shape, const YAML::Mark& mark, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    if (open_.size() == limits::nesting) fail(locate(mark), too_deep());
    if (documents_ > 1) fail_second_document(locate(mark));
    open_.push_back({Node::of(shape, locate(mark)), anchor, style == YAML::EmitterStyle::Flow});
  }

  void close() {
    Container container = std::move(open_.back());
    open_.pop_back();
    if (container.is_flow) rejoin_arguments(container.node);
    if (container.node.is_map()) settle_keys(container.node);
    if (container.node.is_map() && container.node.items.size() > limits::keys) {
      fail(container.node.location, concat("A map may have at most ", limits::keys, " keys."));
    }
    add(std::move(container.node), container.anchor);
  }

  void add(Node node, YAML::anchor_t anchor) {
    if (documents_ > 1) {
      if (!node.is_null()) fail_second_document(node.location);
      return;
    }
    if (anchor != YAML::NullAnchor) {
      charge(node, open_.size(), node.location);
      anchored_[anchor] = node;
    }
    count(node, node.location);
    if (open_.empty()) {
      root_ = std::move(node);
    } else if (open_.back().node.is_list()) {
      open_.back().node.items.push_back(std::move(node));
    } else {
      add_to_map(open_.back(), std::move(node));
    }
  }

  static void add_to_map(Container& map, Node node) {
    if (map.awaits_value) {
      Node& entry = map.node.items.back();
      node.key = std::move(entry.text);
      node.key_location = std::move(entry.location);
      entry = std::move(node);
    } else {
      if (!node.is_scalar()) fail(node.location, "A key must be a name, as in \"degree: 4\".");
      map.node.items.push_back(std::move(node));
    }
    map.awaits_value = !map.awaits_value;
  }

  /// Reports duplicate keys, and expands the merge key `<<`, whose entries give way to the others.
  void settle_keys(Node& map) {
    std::vector<Node> entries;
    std::vector<Node> merged;
    std::map<std::string, int> lines;
    for (Node& entry : map.items) {
      const auto [first, is_new] = lines.emplace(entry.key, entry.key_location.line);
      if (!is_new) {
        faults_.add({entry.key_location, abridged(entry.key)},
                    concat(in_quotes(entry.key), " is already set on line ", first->second,
                           ". Keep one of the two."));
      } else if (entry.key != "<<") {
        entries.push_back(std::move(entry));
      } else if (entry.is_list()) {
        merged = std::move(entry.items);
      } else {
        merged.push_back(std::move(entry));
      }
    }
    for (Node& other : merged) {
      if (!other.is_map()) fail(other.place(), "\"<<\" takes a map, or a list of maps, to merge.");
      for (Node& entry : other.items) {
        if (lines.emplace(entry.key, 0).second) entries.push_back(std::move(entry));
      }
    }
    map.items = std::move(entries);
  }

  void count(const Node& node, const Location& location) {
    ++values_;
    text_bytes_ += node.text.size() + node.key.size();
    if (values_ > limits::values || text_bytes_ > limits::text_bytes) {
      fail(location, concat("With its aliases expanded, a case may hold at most ", limits::values,
                            " values and ", limits::text_bytes >> 20U, " MiB of text."));
    }
  }

  /// Counts a copy of `node` against the limits, before it is made.
  void charge(const Node& node, std::size_t depth, const Location& location) {
    if (depth > limits::nesting) fail(location, too_deep());
    count(node, location);
    for (const Node& item : node.items) charge(item, depth + 1, location);
  }

  std::shared_ptr<const Source> source_;
  FaultList& faults_;
  Node root_;
  std::vector<Container> open_;
  std::map<YAML::anchor_t, Node> anchored_;
  int documents_ = 0;
  std::size_t values_ = 0;
  std::size_t text_bytes_ = 0;
};

void relocate(Node& node, const Location& location, bool is_default) {
  node.location = location;
  node.key_location = location;
  node.is_default = is_default;
  for (Node& item : node.items) relocate(item, location, is_default);
}

Node read_relocated(const std::string& yaml, const Site& site, bool is_default) {
  try {
    FaultList faults;
    Node node = read_yaml(std::make_shared<const Source>(Source{"", yaml}), faults);
    faults.raise_if_any();
    relocate(node, site.location, is_default);
    return node;
  } catch (const InputErrors& errors) {
    raise_fault(site, errors.faults().front().message);
  }
}

}  // namespace

Node read_yaml(const std::shared_ptr<const Source>& source, FaultList& faults) {
  TreeBuilder builder(source, faults);
  std::istringstream stream(source->text);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const Slip slip = explain_syntax(builder.locate(error.mark), error.msg);
    raise_fault({slip.location, ""}, slip.message);
  }
  return builder.take_root();
}

Node read_inline_yaml(const std::string& yaml, const Site& site) {
  return read_relocated(yaml, site, false);
}

Node read_default(const std::string& yaml, const Site& site) {
  return read_relocated(yaml, site, true);
}

}  // namespace weald::engine
