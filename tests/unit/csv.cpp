#include <boost/test/unit_test.hpp>

#include <iomanip>
#include <random>

#include <weald/csv.hpp>

namespace weald {
namespace {

std::string refusal_of(const std::string& text) {
  try {
    const Csv table("t.csv", text);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      for (std::size_t column = 0; column < table.columns(); ++column) table.number(row, column);
    }
  } catch (const Error& error) {
    BOOST_TEST((error.fault() == Fault::bad_input));
    return error.what();
  }
  return "";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(csv)

BOOST_AUTO_TEST_CASE(every_dialect_gives_the_same_numbers) {
  std::mt19937 random(1);
  const auto pick = [&](const std::vector<std::string>& list) {
    return list[random() % list.size()];
  };
  for (int round = 0; round < 500; ++round) {
    const std::string separator = pick({",", ", ", ";", "\t", " ", "   "});
    const std::string quote = pick({"", "\""});
    const std::string end = pick({"", " ", separator}) + pick({"\n", "\r\n", "\r", "\n\n# a, b\n"});
    const bool has_header = random() % 2 == 0;
    const bool has_decimal_comma = separator == ";" && random() % 2 == 0;
    std::string text = pick({"", "\xEF\xBB\xBF"});
    if (has_header) text += concat(quote, "X", quote, separator, "y", end);
    std::vector<double> values(6);
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] =
          std::ldexp(std::normal_distribution()(random), static_cast<int>(random() % 80) - 40);
      std::string cell = concat(quote, std::setprecision(17), values[i], quote);
      if (has_decimal_comma) std::ranges::replace(cell, '.', ',');
      text += cell + (i % 2 == 0 ? separator : i < 5 ? end : pick({"", end}));
    }

    BOOST_TEST_CONTEXT(text) {
      const Csv table("t.csv", text);
      BOOST_REQUIRE(table.rows() == 3 && table.columns() == 2);
      BOOST_TEST(table.find("x").has_value() == has_header);
      for (std::size_t i = 0; i < values.size(); ++i) {
        BOOST_TEST(table.number(i / 2, i % 2) == values[i]);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(what_a_spreadsheet_puts_around_the_numbers_changes_nothing) {
  using namespace std::string_literals;
  for (const std::string& text : {
           "Pump test 3\n\nt,q\n0,-1.5\n0.25,2\n"s,
           "Pump test, 3\nt;q\n0;-1,5\n0,25;2,0\n"s,
           "Pump test, June,\n,,\nt,q,\n0,-1.5,\n,,\n0.25,2,\n,,\n"s,
           "sep=;\r\nRate;100\r\nDate;2024-01-02\r\n;\r\nt;q\r\ns;1/s\r\n0;-1,5\r\n0,25;2\r\n"s,
           "2024 pump test\nt [s]\tQ (m\xB3/s)\n0\t-1,5\n0,25\t2\n"s,
           "\"t\n(s)\",q\n0,\"-1,5\"\n\"\",\"\"\n\"0,25\",2\n"s,
           "t,q,note\n0,-1.5,\n2.5d-1,2,\"a \"\"b\"\",\nc; 3\"\n"s,
           "note,q,t\n12\" pipe,\u22121.5,0\n14\" pipe,2\u00A0,0.25\n"s,
           "t,\tq\n0,\t-1.5\n0.25,\t2\n"s,
           "A pump of 3 kW\nt q\n\t0 -1.5\n\t0.25 2\n"s,
           "\xFF\xFEt\0\t\0q\0\n\0000\0\t\0-\0001\0.\0005\0\n\0.\0002\0005\0\t\0002\0"s,
       }) {
    BOOST_TEST_CONTEXT(text) {
      const Csv table("t.csv", text);
      BOOST_REQUIRE(table.rows() == 2 && table.find("t") && table.find("q"));
      BOOST_TEST(table.number(0, *table.find("q")) == -1.5);
      BOOST_TEST(table.number(1, *table.find("t")) == 0.25);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_mark_that_may_part_thousands_is_not_guessed_at) {
  BOOST_TEST(Csv("t.csv", "0;1,250").number(0, 1) == 1.25);
  BOOST_TEST(Csv("t.csv", "0,5\t1,250").number(0, 1) == 1.25);
  BOOST_TEST(Csv("t.csv", "0;1.250").number(0, 1) == 1.25);
  for (const char* text :
       {"0,5;1.250", "0.5;1,250", "0,\"1,250\"", "0\t1,250", "0;1.250,5", "0\t1 250,5"}) {
    BOOST_TEST(refusal_of(text).find("thousands") != std::string::npos, text);
  }
  BOOST_TEST(refusal_of("t,q\n0,5,1,5").find("decimal commas") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(a_faulty_first_row_is_not_taken_for_a_title) {
  BOOST_TEST(refusal_of("t,q\nO,1\n1,2").starts_with("t.csv:2:1:"));
  BOOST_TEST(refusal_of("t,q\n0 s,1 m\n1,2").starts_with("t.csv:2:1:"));
  BOOST_TEST(refusal_of("t,q\n#N/A,#N/A\n1,2").starts_with("t.csv:2:1:"));
  BOOST_TEST(refusal_of("0,1\nt,q\n1,2").starts_with("t.csv:2:1:"));
  BOOST_CHECK_THROW(Csv("t.csv", "q,q\n1,2").find("q"), Error);
}

BOOST_AUTO_TEST_CASE(capitals_matter_only_where_they_tell_columns_apart) {
  const Csv table("t.csv", "t,T,ab,AB,Flow\n1,2,3,4,5");
  BOOST_TEST((table.find("t") == 0U && table.find("T") == 1U && table.find("flow") == 4U));
  BOOST_TEST(!table.find("Ab").has_value());
}

BOOST_AUTO_TEST_CASE(a_comment_that_fits_the_columns_is_a_header) {
  BOOST_TEST((Csv("t.csv", "# A pump\n# time,flow\n1,2").find("flow") == 1U));
  BOOST_TEST((Csv("t.csv", "# time flow \n1 2").find("flow") == 1U));
  BOOST_TEST((Csv("t.csv", "# a,b\nb,a\n1,2").find("a") == 1U));
  BOOST_TEST(Csv("t.csv", "# A pump\n1,2").header().empty());
}

BOOST_AUTO_TEST_CASE(a_fault_is_named_with_its_place) {
  BOOST_TEST(refusal_of("x,y\r\n1,2\r\n3,four\r\n").starts_with("t.csv:3:3: \"four\""));
  BOOST_TEST(refusal_of("1,2x\n3,4").starts_with("t.csv:1:3: \"2x\""));
  BOOST_TEST(refusal_of("1,2\n\n3,4,5").starts_with("t.csv:3:1: this row has 3 cells"));
  BOOST_TEST(refusal_of("1,2\n3,nan").starts_with("t.csv:2:3:"));
  BOOST_TEST(refusal_of("1,2\n3,").starts_with("t.csv:2:3:"));
  BOOST_TEST(refusal_of("1;2\n#NV;4").starts_with("t.csv:2:1:"));
  BOOST_TEST(refusal_of("1,2\n#DIV/0!,4").starts_with("t.csv:2:1:"));
  BOOST_TEST(refusal_of("x,y\n").starts_with("t.csv:1:1: there is no row"));
}

BOOST_AUTO_TEST_CASE(any_text_is_read_or_refused_as_bad_input) {
  std::mt19937 random(2);
  const std::string letters = "1,;\t \"\r\n#.ex-";
  for (int round = 0; round < 5000; ++round) {
    std::string text(random() % 12, ' ');
    for (char& letter : text) letter = letters[random() % letters.size()];
    const std::string refusal = refusal_of(text);
    BOOST_REQUIRE(refusal.empty() || refusal.starts_with("t.csv:"));
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace weald
