#include "lagrange_cell.hpp"

#include <array>
#include <string_view>

namespace paraview {
namespace {

constexpr std::uint8_t lagrange_curve = 68;
constexpr std::uint8_t lagrange_quadrilateral = 70;
constexpr std::uint8_t lagrange_hexahedron = 72;

// The corners, edges, faces and interior of a cell, in VTK's order. In each direction a part lies
// at the low end (0), at the high end (1), or takes the points between them (*).
constexpr std::array<std::string_view, 3> curve_parts{"000", "100", "*00"};
constexpr std::array<std::string_view, 9> quadrilateral_parts{"000", "100", "110", "010",  //
                                                              "*00", "1*0", "*10", "0*0",  //
                                                              "**0"};
constexpr std::array<std::string_view, 27> hexahedron_parts{
    "000", "100", "110", "010", "001", "101", "111", "011",  //
    "*00", "1*0", "*10", "0*0", "*01", "1*1", "*11", "0*1",  //
    "00*", "10*", "11*", "01*",                              //
    "0**", "1**", "*0*", "*1*", "**0", "**1",                //
    "***"};

void append_part(std::string_view part, int degree, std::vector<int>& points) {
  const auto first = [&](int d) { return part[d] == '*' ? 1 : (part[d] - '0') * degree; };
  const auto last = [&](int d) { return part[d] == '*' ? degree - 1 : first(d); };
  for (int k = first(2); k <= last(2); ++k) {
    for (int j = first(1); j <= last(1); ++j) {
      for (int i = first(0); i <= last(0); ++i) {
        points.push_back(i + (degree + 1) * (j + (degree + 1) * k));
      }
    }
  }
}

}  // namespace

LagrangeCell::LagrangeCell(int dimension, int degree) {
  const auto build = [&](std::uint8_t code, const auto& parts) {
    type = code;
    for (const std::string_view part : parts) append_part(part, degree, points);
  };
  if (dimension == 1) build(lagrange_curve, curve_parts);
  if (dimension == 2) build(lagrange_quadrilateral, quadrilateral_parts);
  if (dimension == 3) build(lagrange_hexahedron, hexahedron_parts);
}

}  // namespace paraview
