#include "case/source_text.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>
#include <utility>

#include <weald/text.hpp>

#include "case/input_errors.hpp"
#include "case/limits.hpp"

namespace weald::engine {
namespace {

[[noreturn]] void fail_file(const std::string& name, const std::string& message) {
  raise_fault({{std::make_shared<const Source>(Source{name, ""})}, ""}, message);
}

/// yaml-cpp knows neither a lone carriage return, nor the unseen characters that come with text
/// from a web page or from two files joined.
std::string with_plain_blanks(std::string_view text) {
  constexpr auto plain_forms = std::to_array<std::pair<std::string_view, std::string_view>>(
      {{"\r\n", "\r\n"}, {"\r", "\n"}, {"\u00A0", " "}, {"\u200B", ""}, {"\uFEFF", ""}});
  std::string plain;
  while (!text.empty()) {
    const auto form = std::ranges::find_if(
        plain_forms, [&](const auto& pair) { return text.starts_with(pair.first); });
    const bool is_plain = form == plain_forms.end();
    plain += is_plain ? text.substr(0, 1) : form->second;
    text.remove_prefix(is_plain ? 1 : form->first.size());
  }
  return plain;
}

}  // namespace

bool is_control(char byte) {
  return static_cast<unsigned char>(byte) < ' ' && byte != '\t' && byte != '\n' && byte != '\r';
}

std::string read_case_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::array<char, 4096> block{};
  while (file && bytes.size() <= limits::file_bytes) {
    file.read(block.data(), block.size());
    bytes.append(block.data(), static_cast<std::size_t>(file.gcount()));
  }
  if (bytes.size() > limits::file_bytes) {
    fail_file(path, concat("A case may be at most ", limits::file_bytes >> 20U,
                           " MiB long. Move long lists into CSV files."));
  }
  if (!file.eof()) {
    fail_file(path, "Cannot read the case: " + std::generic_category().message(errno) + ".");
  }
  return bytes;
}

std::shared_ptr<const Source> decode_source(const std::string& name, std::string_view bytes) {
  const std::optional<std::string> decoded = to_utf8(bytes);
  if (!decoded) fail_file(name, "This is not a text file. A case is YAML, best saved as UTF-8.");
  auto source = std::make_shared<const Source>(Source{name, with_plain_blanks(*decoded)});
  const std::string& text = source->text;
  const auto control = std::ranges::find_if(text, is_control);
  if (control == text.end()) return source;
  const std::string_view before(text.begin(), control);
  const Location location{source, static_cast<int>(std::ranges::count(before, '\n')) + 1,
                          before.size() - (before.rfind('\n') + 1)};
  raise_fault({location, ""}, "There is a control character here. Delete it.");
}

}  // namespace weald::engine
