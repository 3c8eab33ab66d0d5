#include "case/input_errors.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include <weald/suggest.hpp>

#include "case/slips.hpp"

namespace weald::engine {
namespace {

constexpr std::size_t most_shown = 25;

/// The message without the key that it starts with, which differs between two uses of an alias.
std::string_view complaint(const Site& site, std::string_view message) {
  return message.starts_with(site.key) ? message.substr(site.key.size()) : message;
}

}  // namespace

InputErrors::InputErrors(const std::string& formatted, std::vector<InputFault> faults)
    : Error(Fault::bad_input, formatted),
      faults_(std::make_shared<const std::vector<InputFault>>(std::move(faults))) {}

void FaultList::add(const Site& site, const std::string& message) {
  const auto is_same = [&](const Entry& entry) {
    return entry.site.location == site.location &&
           complaint(entry.site, entry.message) == complaint(site, message);
  };
  if (++added_ > most_kept || std::ranges::any_of(entries_, is_same)) return;
  entries_.push_back({site, message});
}

void FaultList::raise() const {
  std::vector<Entry> entries = entries_;
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) {
    return std::pair(entry.site.location.line, entry.site.location.offset);
  });

  std::vector<InputFault> faults;
  std::vector<std::string> shown;
  for (const auto& [site, words] : entries) {
    const Location& at = site.location;
    const std::string message = words + decimal_comma_hint(at);
    faults.push_back({at.source->name, at.line, at.column(), site.key, message});
    if (shown.size() < most_shown) shown.push_back(concat(at.where(), ": ", message, at.excerpt()));
  }
  if (faults.size() > shown.size()) shown.emplace_back("More faults follow these.");
  throw InputErrors(join(shown, "\n"), std::move(faults));
}

void raise_fault(const Site& site, const std::string& message) {
  FaultList faults;
  faults.add(site, message);
  faults.raise();
}

void raise_keyed_fault(const Site& site, const std::string& message) {
  raise_fault(site, site.key.empty() ? message : site.key + ": " + message);
}

}  // namespace weald::engine
