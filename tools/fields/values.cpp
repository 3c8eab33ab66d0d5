#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>

#include "commands.hpp"
#include "observe/json.hpp"
#include "stored/locator.hpp"

namespace fields {
namespace {

/// As for probes: a curved wall is only a polynomial.
constexpr double slack = 1e-3;

void print(const void* bytes, std::size_t count) {
  if (std::fwrite(bytes, 1, count, stdout) != count) {
    throw weald::Error(weald::Fault::system, "cannot write to standard output.");
  }
}

stored::Box bounds_of(const stored::FieldFile& file) {
  stored::Box bounds;
  for (const stored::Block& block : file.blocks()) bounds.include(block.box);
  return bounds;
}

/// Along a space-filling curve, so that points which follow each other need the same elements.
std::vector<std::size_t> order_of(const std::vector<weald::Point>& points, const stored::Box& box) {
  constexpr int bits = 16;
  std::vector<std::uint64_t> keys(points.size());
  for (std::size_t p = 0; p < points.size(); ++p) {
    for (int i = 0; i < 3; ++i) {
      const double share = (points[p][i] - box.low[i]) / (box.high[i] - box.low[i]);
      const auto cell =
          static_cast<std::uint64_t>(share > 0 ? std::min(share, 1.0) * ((1 << bits) - 1) : 0);
      for (int bit = 0; bit < bits; ++bit) keys[p] |= (cell >> bit & 1) << (3 * bit + i);
    }
  }
  std::vector<std::size_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t p) { return keys[p]; });
  return order;
}

}  // namespace

void print_values(const Selection& selection, const std::string& name) {
  const stored::Header& header = selection.file().header();
  const std::vector<stored::Component> components = components_of(selection.file(), name);
  const weald::Patch element(header.dimension, header.degree, 1);
  std::vector<double> values(components.size() * header.nodes());
  for (int e = 0; e < selection.count(); ++e) {
    selection.read(e, components, values.data());
    const weald::Bytes rows =
        stored::rows_of(element, static_cast<int>(components.size()), values.data());
    print(rows.data(), rows.size());
  }
}

void print_samples(stored::FieldFile& file, const std::string& name) {
  constexpr std::size_t together = 128;
  const std::vector<stored::Component> components = components_of(file, name);
  std::vector<weald::Point> points;
  for (weald::Point point; std::fread(&point, sizeof point, 1, stdin) == 1;)
    points.push_back(point);
  const std::vector<std::size_t> order = order_of(points, bounds_of(file));
  stored::Locator locator(file, slack);
  std::vector<double> samples(points.size() * components.size());
  std::vector<double> values(together);
  for (std::size_t first = 0; first < points.size(); first += together) {
    std::vector<weald::Point> near(std::min(together, points.size() - first));
    for (std::size_t p = 0; p < near.size(); ++p) near[p] = points[order[first + p]];
    locator.move_to(near);
    for (std::size_t c = 0; c < components.size(); ++c) {
      locator.read(components[c], false, values.data());
      for (std::size_t p = 0; p < near.size(); ++p) {
        samples[order[first + p] * components.size() + c] = values[p];
      }
    }
  }
  print(samples.data(), samples.size() * sizeof(double));
}

void print_description(const stored::FieldFile& file) {
  using weald::engine::Json;
  const stored::Header& header = file.header();
  const stored::Box bounds = bounds_of(file);
  Json description{{"step", header.step},           {"time", header.time},
                   {"dimension", header.dimension}, {"degree", header.degree},
                   {"elements", header.elements},   {"low", bounds.low},
                   {"high", bounds.high},           {"fields", Json::object()}};
  for (std::size_t a = 1; a < header.arrays.size(); ++a) {
    const stored::Array& array = header.arrays[a];
    description["fields"][array.name] = {{"components", array.components},
                                         {"codec", array.codec},
                                         {"ratio", array.ratio},
                                         {"error", array.error}};
  }
  const std::string line = weald::engine::text_of(description) + '\n';
  print(line.data(), line.size());
}

}  // namespace fields
