// A cursor over the bytes of a mesh file, whose errors say where it stands.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <weald/error.hpp>

namespace mesh_file {

std::string_view trimmed(std::string_view text);
/// In quotes, shortened, and without bytes that a terminal cannot show.
std::string excerpt(std::string_view text);

class Scanner {
public:
  /// `name` stands in messages. Text is decoded to UTF-8, and binary data stay as they are.
  Scanner(std::string name, std::string bytes);

  std::string_view bytes() const { return bytes_; }
  std::size_t offset() const { return offset_; }
  std::size_t left() const { return bytes_.size() - offset_; }
  void move_to(std::size_t offset) { offset_ = offset; }
  /// From now on, messages count bytes instead of lines.
  void set_binary() { is_binary_ = true; }

  /// Returns whether anything follows.
  bool skip_space();
  /// The rest of the line, trimmed. Moves past its end.
  std::string_view line();
  /// Is there only white space from here to the end of the line?
  bool ends_line() const;
  /// The next run of bytes without white space, on this line or a later one.
  std::string_view word();
  std::string_view take(std::size_t count);

  /// Of a part of bytes(). `what` names the value that is expected, as in "a node number".
  std::int64_t integer(std::string_view part, const char* what) const;
  double real(std::string_view part, const char* what) const;
  std::size_t offset_of(std::string_view part) const { return part.data() - bytes_.data(); }

  /// "NAME:LINE". Takes time in proportion to the offset.
  std::string where(std::size_t offset) const;

  template <class... Parts>
  [[noreturn]] void fail_at(std::size_t offset, const Parts&... message) const {
    throw weald::Error(weald::Fault::bad_input, where(offset), ": ", message...);
  }
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... message) const {
    throw weald::Error(weald::Fault::bad_input, name_, ": ", message...);
  }
  /// `sign` says how that shows.
  [[noreturn]] void fail_as_truncated(const std::string& sign) const;

private:
  [[noreturn]] void fail_to_read(std::string_view part, const char* what) const;

  std::string name_;
  std::string bytes_;
  std::size_t offset_ = 0;
  bool is_binary_ = false;
};

}  // namespace mesh_file
