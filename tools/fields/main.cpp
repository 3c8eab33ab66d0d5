// weald-fields: reads the files of the output hdf5 for `weald export`, the Python API and the
// service. It is one process, and starts no MPI.

#include <csignal>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

#include <boost/program_options.hpp>

#include "codecs.hpp"
#include "commands.hpp"
#include "parallel/current_error.hpp"

namespace {

namespace po = boost::program_options;

constexpr const char* usage = R"(usage: weald-fields describe FILE
       weald-fields export FILE OUT [--field NAME]... [--low=X]... [--high=X]...
       weald-fields read FILE --field NAME [--low=X]... [--high=X]... > DOUBLES
       weald-fields sample FILE --field NAME < DOUBLES > DOUBLES
       weald-fields slice FILE OUT --field NAME [--normal=X]... [--offset=X] [--pixels N]
--low and --high give the corners of a region, and --normal a vector, one direction at a time.
Each takes --preview, and --plugin-path DIR any number of times.)";

constexpr int most_pixels = 4096;

struct Arguments {
  std::string command, file, out;
  std::vector<std::string> fields, plugin_paths;
  std::vector<double> low, high, normal{0, 0, 1};
  std::optional<double> offset;
  int pixels = 512;
  bool is_preview = false;
};

Arguments parse(int count, char** words) {
  Arguments given;
  po::options_description options;
  auto add = options.add_options();
  add("command", po::value(&given.command)->required());
  add("file", po::value(&given.file)->required());
  add("out", po::value(&given.out));
  add("field", po::value(&given.fields));
  add("plugin-path", po::value(&given.plugin_paths));
  add("low", po::value(&given.low));
  add("high", po::value(&given.high));
  add("normal", po::value(&given.normal));
  add("offset", po::value<double>()->notifier([&](double offset) { given.offset = offset; }));
  add("pixels", po::value(&given.pixels));
  add("preview", po::bool_switch(&given.is_preview));
  po::positional_options_description positions;
  positions.add("command", 1).add("file", 1).add("out", 1);
  try {
    po::variables_map values;
    po::store(po::command_line_parser(count, words).options(options).positional(positions).run(),
              values);
    po::notify(values);
  } catch (const po::error& error) {
    throw weald::Error(weald::Fault::bad_input, error.what(), "\n", usage);
  }
  return given;
}

fields::Selection select(stored::FieldFile& file, const Arguments& given) {
  if (given.low.empty() && given.high.empty()) return {file, nullptr};
  const std::size_t dimension = file.header().dimension;
  if (given.low.size() != dimension || given.high.size() != dimension) {
    throw weald::Error(weald::Fault::bad_input, given.file, " is ", dimension,
                       "D, so each corner of a region needs ", dimension, " numbers.");
  }
  stored::Box region{{}, {}};
  for (std::size_t i = 0; i < dimension; ++i) {
    region.low[i] = std::min(given.low[i], given.high[i]);
    region.high[i] = std::max(given.low[i], given.high[i]);
  }
  return {file,
          [&](const stored::Box& box) { return box.meets(region, 1e-9 * box.longest_side()); }};
}

void obey(const Arguments& given) {
  stored::FieldFile file(given.file, fields::codecs_for(given.file, given.plugin_paths),
                         given.is_preview);
  const bool has_field = given.fields.size() == 1;
  if (given.command == "describe") {
    fields::print_description(file);
  } else if (given.command == "export" && !given.out.empty()) {
    fields::export_fields(select(file, given), given.fields, given.out);
  } else if (given.command == "read" && has_field) {
    fields::print_values(select(file, given), given.fields[0]);
  } else if (given.command == "sample" && has_field) {
    fields::print_samples(file, given.fields[0]);
  } else if (given.command == "slice" && has_field && !given.out.empty() &&
             given.normal.size() == 3 && given.pixels >= 2 && given.pixels <= most_pixels) {
    const weald::Point normal{given.normal[0], given.normal[1], given.normal[2]};
    fields::write_picture(file, {given.fields[0], normal, given.offset, given.pixels}, given.out);
  } else {
    throw weald::Error(weald::Fault::bad_input, usage);
  }
  if (std::fflush(stdout) != 0) {
    throw weald::Error(weald::Fault::system, "cannot write to standard output.");
  }
}

}  // namespace

int main(int count, char** words) try {
  static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));  // The write then fails, and says why.
  obey(parse(count, words));
  return 0;
} catch (...) {
  const weald::Error error = weald::engine::current_error();
  std::cerr << error.what() << '\n';
  return static_cast<int>(error.fault());
}
