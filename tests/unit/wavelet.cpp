#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "../../plugins/codec/wavelet/bases.hpp"
#include "../../plugins/codec/wavelet/compressor.hpp"

namespace {

/// A stretch of a randomly refined tree, with a random field on it.
struct Specimen {
  explicit Specimen(std::mt19937& random)
      : dimension(2 + static_cast<int>(random() % 2)),
        degree(1 + static_cast<int>(random() % (dimension == 2 ? 11 : 4))) {
    grow({0, 0, {}}, random);
    leaves.erase(leaves.begin(), leaves.begin() + random() % 2 * (random() % leaves.size()));
    const std::vector<double> nodes = weald::gauss_lobatto(degree + 1).points;
    const double noise = random() % 3 == 0 ? 0.1 : 0;
    const double cliff = random() % 3 == 0 ? 1 : 0;
    scale = std::pow(10.0, static_cast<int>(random() % 200) - 100);
    for (const weald::Leaf& leaf : leaves) {
      for (int node = 0; node < weald::power(degree + 1, dimension); ++node) {
        double phase = 0;
        for (int d = 0, rest = node; d < dimension; ++d, rest /= degree + 1) {
          phase += (d + 1) *
                   std::ldexp(leaf.index[d] + (nodes[rest % (degree + 1)] + 1) / 2, -leaf.level);
        }
        values.push_back(scale * (std::sin(phase) + (phase > 1.3 ? cliff : 0) +
                                  noise * std::normal_distribution<>()(random)));
      }
    }
  }

  void grow(const weald::Leaf& leaf, std::mt19937& random) {
    if (leaf.level == 5 - dimension || (leaf.level > 0 && random() % 12 == 0)) {
      leaves.push_back(leaf);
      return;
    }
    for (int child = 0; child < 1 << dimension; ++child) {
      weald::Leaf next{leaf.tree, leaf.level + 1, {}};
      for (int d = 0; d < dimension; ++d) next.index[d] = 2 * leaf.index[d] + (child >> d & 1);
      grow(next, random);
    }
  }

  weald::Patch patch() const { return {dimension, degree, leaves.size(), leaves.data()}; }
  /// As a reader has it.
  weald::Patch bare() const { return {dimension, degree, leaves.size()}; }

  int dimension;
  int degree;
  double scale = 1;
  std::vector<weald::Leaf> leaves;
  std::vector<double> values;
};

double largest_gap(const std::vector<double>& one, const std::vector<double>& other) {
  double largest = 0;
  for (std::size_t i = 0; i < one.size(); ++i) {
    largest = std::isnan(other[i]) ? INFINITY : std::max(largest, std::abs(one[i] - other[i]));
  }
  return largest;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(wavelet_codec)

BOOST_AUTO_TEST_CASE(bases_are_orthonormal) {
  for (int degree = 1; degree <= weald::max_degree; ++degree) {
    for (const weald::Matrix& basis : wavelet::bases(degree, wavelet::deepest)) {
      const weald::Matrix product = basis * basis.transposed();
      for (int i = 0; i < product.rows(); ++i) {
        for (int j = 0; j < product.rows(); ++j)
          BOOST_TEST_REQUIRE(std::abs(product(i, j) - (i == j)) < 1e-14);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(multiwavelets_are_blind_to_polynomials) {
  for (const int degree : {1, 4, 11}) {
    const std::vector<weald::Matrix> bases = wavelet::bases(degree, 3);
    const std::vector<double> nodes = weald::gauss_lobatto(degree + 1).points;
    const int n = degree + 1;
    std::vector<double> modes;
    for (int element = 0; element < 8; ++element) {
      weald::Matrix values(n, 1);
      for (int i = 0; i < n; ++i) values(i, 0) = std::pow((2 * element - 6 + nodes[i]) / 9, degree);
      for (int i = 0; i < n; ++i) modes.push_back((bases[0] * values)(i, 0));
    }
    for (int depth = 1; depth <= 3; ++depth) {
      std::vector<double> parents;
      for (std::size_t first = 0; first < modes.size(); first += 2 * n) {
        weald::Matrix both(2 * n, 1);
        for (int i = 0; i < 2 * n; ++i) both(i, 0) = modes[first + i];
        const weald::Matrix merged = bases[depth] * both;
        for (int i = 0; i < n; ++i) {
          parents.push_back(merged(i, 0));
          BOOST_TEST_REQUIRE(std::abs(merged(n + i, 0)) < 1e-14);
        }
      }
      modes = parents;
    }
  }
}

BOOST_AUTO_TEST_CASE(bound_holds_for_any_field_tree_and_tolerance) {
  std::mt19937 random(8);
  wavelet::Compressor writer;
  for (int trial = 0; trial < 60; ++trial) {
    const Specimen specimen(random);
    const double tolerance = specimen.scale * std::pow(10.0, 1 - static_cast<int>(random() % 14));
    weald::Bytes bytes;
    const std::size_t coarse =
        writer.encode(specimen.patch(), specimen.values.data(), {tolerance, true}, bytes);
    BOOST_TEST_REQUIRE(!bytes.empty());
    std::vector<double> decoded(specimen.values.size());
    wavelet::Compressor().decode(specimen.bare(), {bytes, coarse}, false, decoded.data());
    BOOST_TEST_REQUIRE(largest_gap(specimen.values, decoded) <= tolerance, "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(tolerance_within_round_off_is_declined) {
  std::mt19937 random(9);
  const Specimen specimen(random);
  weald::Bytes bytes;
  wavelet::Compressor().encode(specimen.patch(), specimen.values.data(),
                               {1e-16 * specimen.scale, true}, bytes);
  BOOST_TEST(bytes.empty());
}

// The sanitizer build shows that no access strays. WEALD_FUZZ_ROUNDS makes it a long run.
BOOST_AUTO_TEST_CASE(decoder_survives_any_bytes) {
  const char* wanted = std::getenv("WEALD_FUZZ_ROUNDS");
  const int rounds = wanted != nullptr ? std::atoi(wanted) : 15;
  std::mt19937 random(10);
  wavelet::Compressor codec;
  int refused = 0;
  for (int round = 0; round < rounds; ++round) {
    const Specimen specimen(random);
    const double tolerance = specimen.scale * std::pow(10.0, -static_cast<int>(random() % 12));
    weald::Bytes whole;
    const std::size_t split =
        codec.encode(specimen.patch(), specimen.values.data(), {tolerance, true}, whole);
    std::vector<double> decoded(specimen.values.size());
    for (int trial = 0; trial < 40; ++trial) {
      weald::Bytes bytes = whole;
      std::size_t coarse = split;
      const auto anywhere = [&] { return random() % whole.size(); };
      switch (trial % 5) {
        case 0:
          bytes[anywhere()] ^= static_cast<char>(1 << random() % 8);
          break;
        case 1:
          bytes.resize(anywhere());
          break;
        case 2:
          coarse = anywhere();
          break;
        case 3:
          std::fill(bytes.begin() + anywhere(), bytes.end(), random() % 2 * 255);
          break;
        default:
          std::generate(bytes.begin() + anywhere(), bytes.end(), [&] { return random(); });
      }
      bytes.shrink_to_fit();
      try {
        codec.decode(specimen.bare(), {bytes, coarse}, trial % 3 == 0, decoded.data());
      } catch (const weald::Error& error) {
        BOOST_TEST_REQUIRE((error.fault() == weald::Fault::bad_input));
        ++refused;
      }
    }
    codec.decode(specimen.bare(), {whole, split}, false, decoded.data());
    BOOST_TEST_REQUIRE(largest_gap(specimen.values, decoded) <= tolerance);
  }
  BOOST_TEST(refused > 20 * rounds);
}

BOOST_AUTO_TEST_SUITE_END()
