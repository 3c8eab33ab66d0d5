#include "frame_file.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstddef>

#include <weald/error.hpp>
#include <weald/schema.hpp>
#include <weald/suggest.hpp>

namespace slicing {
namespace {

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "The format is little-endian.");

constexpr std::uint16_t top_level = 65534;
constexpr std::uint16_t not_finite = 65535;

struct Range {
  double low;
  double high;

  std::uint16_t level(double value) const {
    if (!std::isfinite(value)) return not_finite;
    // Halved, so that a run that is about to diverge does not overflow.
    const double width = high / 2 - low / 2;
    const double share = width > 0 ? (value / 2 - low / 2) / width : 0;
    return static_cast<std::uint16_t>(std::lround(top_level * share));
  }
};

Range range_of(const std::vector<double>& values) {
  Range mine{Rectangle::far, -Rectangle::far};
  for (const double value : values) {
    if (std::isfinite(value)) mine = {std::min(mine.low, value), std::max(mine.high, value)};
  }
  return mine;
}

/// Elements smaller than a pixel are left out, which bounds the file whatever the mesh.
std::vector<std::array<std::uint16_t, 4>> visible_segments(const Picture& picture,
                                                           const std::vector<Outline>& outlines) {
  const Range across{picture.bounds.low[0], picture.bounds.high[0]};
  const Range up{picture.bounds.low[1], picture.bounds.high[1]};
  std::vector<std::array<std::uint16_t, 4>> segments;
  for (const Outline& outline : outlines) {
    if (outline.bounds.longer_side() < std::min(picture.pitch(0), picture.pitch(1))) continue;
    for (const auto& [from, to] : outline.segments) {
      segments.push_back(
          {across.level(from[0]), up.level(from[1]), across.level(to[0]), up.level(to[1])});
    }
  }
  return segments;
}

std::string json(double number) {
  std::array<char, 32> digits{};
  return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

template <class Item, std::size_t count>
std::string json(const std::array<Item, count>& items) {
  std::vector<std::string> texts(count);
  for (std::size_t i = 0; i < count; ++i) texts[i] = json(items[i]);
  return weald::concat('[', weald::join(texts, ","), ']');
}

template <class Value>
std::string member(const char* key, const Value& value) {
  return weald::concat(",\"", key, "\":", value);
}

/// Writes one rank's items into the array at `offset`, and returns the end of that array.
template <class Item>
std::uint64_t write_part(const weald::File& file, std::uint64_t offset, std::uint64_t before,
                         std::uint64_t total, const std::vector<Item>& items) {
  file.write(offset + before * sizeof(Item),
             {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)});
  return offset + total * sizeof(Item);
}

}  // namespace

FrameFile::FrameFile(int rank, const Gather& gather, const Caption& caption, const Plane& plane,
                     const Picture& picture, const std::vector<Outline>& outlines,
                     const std::vector<Stretch>& stretches, const std::vector<double>& values)
    : is_root_(rank == 0),
      stretches_(stretches),
      levels_(values.size()),
      segments_(visible_segments(picture, outlines)) {
  Range range = range_of(values);
  const std::vector<Share> shares =
      gather({{stretches_.size(), levels_.size(), segments_.size()}, range.low, range.high});
  for (const Share& share : shares) {
    if (&share == &shares[rank]) before_ = total_;
    for (std::size_t a = 0; a < total_.size(); ++a) total_[a] += share.counts[a];
    range = {std::min(range.low, share.low), std::max(range.high, share.high)};
  }
  if (range.low > range.high) range = {0, 0};
  std::transform(values.begin(), values.end(), levels_.begin(),
                 [&](double value) { return range.level(value); });

  const std::string opening = weald::concat(
      "{\"v\":", format_version, member("step", caption.step), member("time", json(caption.time)),
      member("min", json(range.low)), member("max", json(range.high)));
  entry_ = opening + '}';
  header_ =
      weald::concat(opening, member("field", weald::json_string(caption.field)),
                    member("magnitude", caption.is_magnitude ? "true" : "false"),
                    member("normal", json(plane.normal)), member("offset", json(plane.offset)),
                    member("axes", json(plane.axes)), member("low", json(picture.bounds.low)),
                    member("high", json(picture.bounds.high)), member("size", json(picture.size)),
                    member("stretches", total_[0]), member("values", total_[1]),
                    member("segments", total_[2]), '}');
  while ((header_.size() + 1) % sizeof(Stretch) != 0) header_ += ' ';
  header_ += '\n';
}

void FrameFile::write(const weald::File& file) const {
  if (is_root_) file.write(0, header_);
  std::uint64_t offset = header_.size();
  offset = write_part(file, offset, before_[0], total_[0], stretches_);
  offset = write_part(file, offset, before_[1], total_[1], levels_);
  write_part(file, offset, before_[2], total_[2], segments_);
}

}  // namespace slicing
