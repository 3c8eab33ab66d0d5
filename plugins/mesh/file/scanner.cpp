#include "scanner.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include <weald/text.hpp>

namespace mesh_file {
namespace {

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }

template <class Number>
bool parse(std::string_view text, Number& value) {
  if (!text.empty() && text.front() == '+') text.remove_prefix(1);
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  return failure == std::errc() && end == text.data() + text.size();
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 40;
  std::string shown(text.substr(0, longest));
  std::replace_if(shown.begin(), shown.end(), [](char c) { return c < ' ' || c > '~'; }, '?');
  return '"' + shown + (text.size() > longest ? "...\"" : "\"");
}

Scanner::Scanner(std::string name, std::string bytes)
    : name_(std::move(name)), bytes_(std::move(bytes)) {
  if (std::optional<std::string> text = weald::to_utf8(bytes_)) bytes_ = std::move(*text);
  if (bytes_.find('\n') == std::string::npos)
    std::replace(bytes_.begin(), bytes_.end(), '\r', '\n');
}

bool Scanner::skip_space() {
  while (left() > 0 && is_space(bytes_[offset_])) ++offset_;
  return left() > 0;
}

std::string_view Scanner::line() {
  const std::size_t first = offset_;
  const std::size_t end = std::min(bytes_.find('\n', first), bytes_.size());
  offset_ = std::min(end + 1, bytes_.size());
  return trimmed(bytes().substr(first, end - first));
}

bool Scanner::ends_line() const {
  std::size_t next = offset_;
  while (next < bytes_.size() && bytes_[next] != '\n' && is_space(bytes_[next])) ++next;
  return next == bytes_.size() || bytes_[next] == '\n';
}

std::string_view Scanner::word() {
  if (!skip_space()) fail_as_truncated("it ends in the middle of a section");
  const std::size_t first = offset_;
  while (left() > 0 && !is_space(bytes_[offset_])) ++offset_;
  return bytes().substr(first, offset_ - first);
}

std::string_view Scanner::take(std::size_t count) {
  if (count > left()) fail_as_truncated("it ends in the middle of a section");
  offset_ += count;
  return bytes().substr(offset_ - count, count);
}

std::int64_t Scanner::integer(std::string_view part, const char* what) const {
  std::int64_t value = 0;
  if (!parse(part, value)) fail_to_read(part, what);
  return value;
}

double Scanner::real(std::string_view part, const char* what) const {
  double value = 0;
  if (!parse(part, value)) {
    std::string fortran(part);
    std::replace_if(
        fortran.begin(), fortran.end(), [](char c) { return c == 'd' || c == 'D'; }, 'e');
    if (!parse(fortran, value)) fail_to_read(part, what);
  }
  if (!std::isfinite(value)) fail_to_read(part, what);
  return value;
}

std::string Scanner::where(std::size_t offset) const {
  if (is_binary_) return weald::concat(name_, ", byte ", offset);
  const std::string_view before = bytes().substr(0, offset);
  return weald::concat(name_, ':', 1 + std::count(before.begin(), before.end(), '\n'));
}

void Scanner::fail_as_truncated(const std::string& sign) const {
  fail_at(bytes_.size() - (bytes_.empty() ? 0 : 1), "the file is truncated: ", sign,
          ". Copy or export it again.");
}

void Scanner::fail_to_read(std::string_view part, const char* what) const {
  if (offset_of(part) + part.size() == bytes_.size()) {
    fail_as_truncated(weald::concat("it ends where ", what, " should be"));
  }
  const bool ends_section = part.substr(0, 4) == "$End";
  fail_at(
      offset_of(part), "expected ", what, ", but found ", excerpt(part), ".",
      ends_section ? " The section has fewer entries than its count says." : "",
      part.find(',') != std::string_view::npos ? " Write decimals with a point, not a comma." : "");
}

}  // namespace mesh_file
