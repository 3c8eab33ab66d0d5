// Text as editors and spreadsheets save it, turned into UTF-8.
#pragma once

#include <iconv.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <weald/error.hpp>

namespace weald {
namespace detail {

inline std::optional<std::string> decode(std::string_view bytes, const char* encoding) {
  std::string text(2 * bytes.size(), '\0');  // Latin-1 grows the most
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t unread = bytes.size();
  std::size_t room = text.size();
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    throw Error(Fault::system, "This system cannot decode ", encoding, ". Save the file as UTF-8.");
  }
  iconv(converter, &from, &unread, &to, &room);
  iconv_close(converter);
  text.resize(text.size() - room);
  if (unread != 0 || text.find('\0') != std::string::npos) return std::nullopt;
  return text;
}

}  // namespace detail

/// Decodes UTF-16 or UTF-32 with a byte-order mark, UTF-8 with or without one, and anything else as
/// Latin-1. Gives nothing if `bytes` are not text.
inline std::optional<std::string> to_utf8(std::string_view bytes) {
  using namespace std::string_view_literals;
  const auto begins = [&](std::string_view mark) { return bytes.substr(0, mark.size()) == mark; };
  if (begins("\xFF\xFE\0\0"sv) || begins("\0\0\xFE\xFF"sv)) return detail::decode(bytes, "UTF-32");
  if (begins("\xFF\xFE") || begins("\xFE\xFF")) return detail::decode(bytes, "UTF-16");
  if (bytes.find('\0') != std::string_view::npos) return std::nullopt;
  if (begins("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (auto text = detail::decode(bytes, "UTF-8")) return text;
  return detail::decode(bytes, "ISO-8859-1");
}

}  // namespace weald
