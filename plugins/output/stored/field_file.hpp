// Reading a field file, block by block. Whatever is wrong with it is bad input that names it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "format.hpp"
#include "h5.hpp"

namespace stored {

/// One component of an array.
struct Component {
  std::size_t array;
  int index;
};

class FieldFile {
public:
  using Codecs = std::function<weald::Coder(const std::string& name)>;
  using Values = std::shared_ptr<const std::vector<double>>;

  /// A preview reads only the coarse part of each field, where its codec has one.
  FieldFile(std::filesystem::path path, Codecs codecs, bool is_preview = false);

  const std::filesystem::path& path() const { return path_; }
  bool is_preview() const { return is_preview_; }
  const Header& header() const { return header_; }
  const std::vector<Block>& blocks() const { return blocks_; }

  /// Of a field such as "velocity", or one such as "velocity_x".
  std::vector<Component> components_of(const std::string& name) const;

  /// [element][node] in one block, verified by its checksum. The latest are cached.
  Values values(std::size_t block, Component component);
  /// Writes [direction][node] of an element, which counts from the block's first.
  void coordinates(std::size_t block, std::size_t element, double* nodes);

private:
  using Key = std::pair<std::size_t, std::pair<std::size_t, int>>;

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... reason) const {
    throw weald::Error(weald::Fault::bad_input, path_.string(), reason...);
  }
  [[noreturn]] void refuse_damage(const std::string& what) const;

  void open();
  void read_header();
  void add_array(const std::string& path, const std::string& name);
  void read_blocks();
  void make_blocks();
  Values read_plain(std::size_t block, Component wanted);
  Values decode(std::size_t block, Component component);
  std::string place_of(std::size_t block, Component component) const;
  Values keep(std::size_t block, Component component, std::vector<double> values);

  std::filesystem::path path_;
  Codecs codecs_;
  bool is_preview_;
  h5::Handle file_;
  Header header_;
  std::vector<h5::Handle> datasets_;  // of each array
  std::vector<Block> blocks_;
  std::vector<std::vector<std::uint64_t>> starts_;  // [array][block], in its code
  std::map<std::string, weald::Coder> coders_;

  std::list<std::pair<Key, Values>> cache_;  // the latest first
  std::map<Key, decltype(cache_)::iterator> cached_;
  std::size_t cached_bytes_ = 0;
};

}  // namespace stored
