#include "shelf.hpp"

#include <algorithm>
#include <set>

#include <weald/file.hpp>

namespace disk {

Shelf::Shelf(const std::filesystem::path& folder)
    : partial_(folder, "partial-"),
      whole_(folder, "step-"),
      replaced_(folder, "replaced-"),
      damaged_(folder, "damaged-") {}

std::vector<std::int64_t> Shelf::steps() const {
  std::set<std::int64_t> steps;
  for (const std::int64_t step : whole_.steps()) steps.insert(step);
  for (const std::int64_t step : replaced_.steps()) steps.insert(step);
  return {steps.begin(), steps.end()};
}

std::filesystem::path Shelf::folder_of(std::int64_t step) const {
  const bool is_changing_hands =
      !weald::path_exists(whole_.path(step)) && weald::path_exists(replaced_.path(step));
  return is_changing_hands ? replaced_.path(step) : whole_.path(step);
}

void Shelf::begin(std::int64_t step) const {
  tidy();
  weald::create_folder(partial_.folder());
  weald::create_folder(partial_.path(step));
}

void Shelf::publish(std::int64_t step) const {
  weald::sync_folder(partial_.path(step));
  if (weald::path_exists(whole_.path(step)))
    weald::publish(whole_.path(step), replaced_.path(step));
  weald::publish(partial_.path(step), whole_.path(step));
  tidy();
}

void Shelf::remove(std::int64_t step) const {
  weald::publish(whole_.path(step), partial_.path(step));
  weald::remove_path(partial_.path(step));
}

void Shelf::remove_before(std::int64_t newest, std::int64_t keep) const {
  const std::vector<std::int64_t> all = steps();
  const std::int64_t count = std::upper_bound(all.begin(), all.end(), newest) - all.begin();
  for (std::int64_t i = 0; i < count - keep; ++i) remove(all[i]);
}

void Shelf::set_aside(std::int64_t step) const {
  weald::remove_path(damaged_.path(step));
  weald::publish(whole_.path(step), damaged_.path(step));
}

void Shelf::tidy() const {
  for (const std::int64_t step : partial_.steps()) weald::remove_path(partial_.path(step));
  for (const std::int64_t step : replaced_.steps()) {
    if (weald::path_exists(whole_.path(step))) {
      weald::remove_path(replaced_.path(step));
    } else {
      weald::publish(replaced_.path(step), whole_.path(step));
    }
  }
}

}  // namespace disk
