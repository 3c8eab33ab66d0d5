#include "case/write_yaml.hpp"

#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "case/read_yaml.hpp"

namespace weald::engine {
namespace {

/// A short list of scalars goes on one line, unless `read_yaml` could take it for a split call.
bool suits_one_line(const Node& list) {
  return std::ranges::all_of(list.items, [](const Node& item) {
    return item.is_scalar() && item.text.find_first_of("(?:") == std::string::npos;
  });
}

const std::string& text_for(const Node& node, const NewTexts& new_texts) {
  const auto changed = new_texts.find(&node);
  return changed != new_texts.end() ? changed->second : node.text;
}

void emit(YAML::Emitter& yaml, const Node& node, const NewTexts& new_texts) {
  if (node.is_null()) {
    yaml << YAML::Null;
  } else if (node.is_scalar()) {
    yaml << text_for(node, new_texts);
  } else if (node.is_list()) {
    if (suits_one_line(node)) yaml << YAML::Flow;
    yaml << YAML::BeginSeq;
    for (const Node& item : node.items) emit(yaml, item, new_texts);
    yaml << YAML::EndSeq;
  } else {
    if (node.items.empty()) yaml << YAML::Flow;
    yaml << YAML::BeginMap;
    for (const Node& entry : node.items) {
      yaml << entry.key;
      emit(yaml, entry, new_texts);
    }
    yaml << YAML::EndMap;
  }
}

const Node* entry_of(const Node& map, const std::string& key) {
  const auto entry = std::ranges::find(map.items, key, &Node::key);
  return entry == map.items.end() ? nullptr : &*entry;
}

/// Edits a text line by line. It knows only maps that have each key at the start of a line.
class Rewriter {
public:
  Rewriter(const std::string& text, const NewTexts& new_texts) : new_texts_(new_texts) {
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines_.push_back(line + '\n');
    edited_ = lines_;
  }

  bool is_same(const Node& old, const Node& fresh) const {
    if (old.shape != fresh.shape || old.items.size() != fresh.items.size()) return false;
    if (old.is_scalar()) return old.text == text_for(fresh, new_texts_);
    for (std::size_t i = 0; i < fresh.items.size(); ++i) {
      const Node* item = old.is_map() ? entry_of(old, fresh.items[i].key) : &old.items[i];
      if (item == nullptr || !is_same(*item, fresh.items[i])) return false;
    }
    return true;
  }

  /// Returns false, and changes nothing, if these are not maps that it can edit.
  bool edit(const Node& old, const Node& fresh) {
    if (!old.is_map() || !fresh.is_map() || old.items.empty() || fresh.items.empty()) return false;
    if (!std::ranges::all_of(old.items, [&](auto& it) { return begins_line(it); })) return false;
    for (const Node& entry : old.items) {
      const Node* next = entry_of(fresh, entry.key);
      if (next != nullptr && (is_same(entry, *next) || edit(entry, *next))) continue;
      const std::size_t last = last_line(entry);
      for (std::size_t line = first_line(entry); line <= last; ++line) edited_[line].clear();
      if (next != nullptr) edited_[last] = written(*next, entry.key_location.offset);
    }
    const Node& last = old.items.back();
    for (const Node& entry : fresh.items) {
      if (entry_of(old, entry.key) != nullptr) continue;
      edited_[last_line(last)] += written(entry, last.key_location.offset);
    }
    return true;
  }

  std::string text() const {
    std::string whole;
    for (const std::string& line : edited_) whole += line;
    return whole;
  }

private:
  static std::size_t first_line(const Node& entry) { return entry.key_location.line - 1; }

  std::size_t indent(std::size_t line) const { return lines_[line].find_first_not_of(" \t"); }

  bool begins_line(const Node& entry) const {
    const std::size_t line = first_line(entry);
    return line < lines_.size() && indent(line) == entry.key_location.offset;
  }

  /// Blank lines and comments after an entry belong to the next. A list need not be indented.
  std::size_t last_line(const Node& entry) const {
    const std::size_t own = entry.key_location.offset;
    std::size_t last = first_line(entry);
    for (std::size_t line = last + 1; line < lines_.size(); ++line) {
      const char first = lines_[line][indent(line)];
      if (first == '#' || first == '\r' || first == '\n') continue;
      if (indent(line) < own || (indent(line) == own && first != '-')) break;
      last = line;
    }
    return last;
  }

  std::string written(const Node& entry, std::size_t depth) const {
    YAML::Emitter yaml;
    yaml << YAML::BeginMap << entry.key;
    emit(yaml, entry, new_texts_);
    yaml << YAML::EndMap;
    std::istringstream stream(yaml.c_str());
    std::string indented;
    for (std::string line; std::getline(stream, line);) {
      indented += std::string(depth, ' ') + line + '\n';
    }
    return indented;
  }

  const NewTexts& new_texts_;
  std::vector<std::string> lines_, edited_;
};

}  // namespace

std::string write_yaml(const Node& root, const NewTexts& new_texts) {
  YAML::Emitter yaml;
  emit(yaml, root, new_texts);
  return std::string(yaml.c_str()) + "\n";
}

std::string write_inline_yaml(const Node& root) {
  YAML::Emitter yaml;
  yaml.SetNullFormat(YAML::LowerNull);
  yaml.SetSeqFormat(YAML::Flow);
  yaml.SetMapFormat(YAML::Flow);
  emit(yaml, root, {});
  return yaml.c_str();
}

std::string rewrite_yaml(const std::shared_ptr<const Source>& source, const Node& root,
                         const NewTexts& new_texts) try {
  FaultList faults;
  Rewriter rewriter(source->text, new_texts);
  if (rewriter.edit(read_yaml(source, faults), root)) {
    const auto edited = std::make_shared<const Source>(Source{source->name, rewriter.text()});
    if (rewriter.is_same(read_yaml(edited, faults), root) && faults.empty()) return edited->text;
  }
  return write_yaml(root, new_texts);
} catch (const InputErrors&) {
  return write_yaml(root, new_texts);
}

}  // namespace weald::engine
