// Feeds damaged files to the engine's readers, which are built with ASan and UBSan for it.
//
//     weald-fuzzer case|table|mesh|checkpoint FIRST ROUNDS SCRATCH PLUGINS SAMPLE...
//
// A file must be read, or refused as bad input. Each round depends on its number and the samples
// alone, and SCRATCH holds the number and the input of the last.
#include <unistd.h>

#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>

#include <weald/csv.hpp>

#include "forgery.hpp"
#include "mutator.hpp"
#include "parallel/session.hpp"
#include "run/run.hpp"

// MPI and the solvers' libraries keep memory to the end. No sample needs a gibibyte.
extern "C" const char* __asan_default_options() {
  return "detect_leaks=0:max_allocation_size_mb=1024:hard_rss_limit_mb=2048:handle_abort=1";
}
extern "C" const char* __ubsan_default_options() { return "print_stacktrace=1"; }

namespace weald::fuzz {
namespace {

namespace fs = std::filesystem;
using engine::Case;
using engine::Value;

constexpr unsigned seconds_of_a_hang = 120;

void write(const fs::path& path, const std::string& bytes) {
  std::ofstream(path, std::ios::binary) << bytes;
}

/// Each member damages a sample and reads it. It throws what the reader throws.
class Readers {
public:
  Readers(const engine::World& world, fs::path scratch, const std::string& plugins)
      : world_(world),
        scratch_(std::move(scratch)),
        plugin_folders_(engine::plugin_folders({plugins})),
        catalog_(plugin_folders_) {}

  /// Also as a run saves it, which must then load too.
  void read_case(const fs::path& sample, Mutator& mutator) const {
    const std::string text = read_file(sample);
    std::vector<std::string> overrides;
    if (mutator.one_in(4)) {
      overrides.push_back(mutator.mutated(mutator.pick<std::string>(
          {"mesh.level=1", "output.0.every={steps: 5}", "parameters.Re=2 * pi", "adapt=null"})));
    }
    std::string input = overrides.empty() ? mutator.mutated(text) : text;
    write(scratch_ / "input", input + (overrides.empty() ? "" : "\n# --set " + overrides[0]));
    Case source(sample, overrides, catalog_, [&](const fs::path&) { return input; });
    source.confine();
    validate(source);
    if (!mutator.one_in(4)) return;
    source.save(scratch_ / "saved");
    try {
      Case saved(scratch_ / "saved/case.yaml", {}, catalog_);
      validate(saved);
    } catch (const Error& error) {
      throw Error(Fault::defect, "the saved case is refused: ", error.what());
    }
  }

  void read_table(const fs::path& sample, Mutator& mutator) const {
    write(scratch_ / "input", mutator.mutated(read_file(sample)));
    const Csv table("input", read_file(scratch_ / "input"));
    for (const std::string& name : table.header()) table.find(name);
    for (std::size_t row = 0; row < table.rows(); ++row) {
      for (std::size_t column = 0; column < 2 && column < table.columns(); ++column) {
        table.number(row, column);
      }
    }
  }

  /// As far as the numbered nodes of its refined forest, since p4est trusts the trees.
  void read_mesh(const fs::path& sample, Mutator& mutator) {
    write(scratch_ / "input", mutator.mutated(read_file(sample)));
    const auto more = mutator.pick<std::string>(
        {"", "", "", "", "", "periodic: [[bottom, top]]", "extrude: {min: 0, max: 1, layers: 2}"});
    Case source(scratch_ / "case.yaml", {}, catalog_,
                [&](const fs::path&) { return "mesh: {type: file, path: input, " + more + "}"; });
    engine::Journal journal({}, console_);
    engine::Host host(world_, catalog_, journal);
    const engine::Instance<weald_mesh_calls> builder(host, source.validate_mesh());
    weald_trees trees{};
    trees.size = sizeof trees;
    builder.call(&weald_mesh_calls::build, &trees);
    const engine::CoarseMesh coarse(trees, {}, "input");
    engine::Forest::uniform(world_, coarse.topology(), 1)->number_nodes(2);
  }

  /// The sample is a run folder with one checkpoint, of its last step.
  void resume(const fs::path& sample, Mutator& mutator) {
    engine::Request request;
    request.folder = scratch_ / "input";
    request.case_file = request.folder / "case.yaml";
    request.plugin_folders = plugin_folders_;
    request.resumes = true;
    request.overrides = {"time.steps=5"};
    if (mutator.one_in(4)) request.overrides.emplace_back("degree=4");
    fs::remove_all(request.folder);
    fs::copy(sample, request.folder, fs::copy_options::recursive);
    const fs::path folder = fs::directory_iterator(request.folder / "checkpoints")->path();
    for (const auto& [name, bytes] : forge(folder, mutator)) write(folder / name, bytes);

    engine::Journal journal(request.folder, console_);
    const engine::Crew crew(world_);
    const engine::Stopwatch stopwatch;
    try {
      engine::Run(crew, request, journal, stopwatch, stopwatch).execute();
    } catch (const Error& error) {
      if (error.fault() != Fault::numerics) throw;  // The state was read, and is nonsense.
    }
  }

private:
  static void validate(Case& source) {
    const Value& mesh = source.validate_mesh();
    const int dimension = mesh.has("min") ? static_cast<int>(mesh["min"].size()) : 2;
    std::vector<std::string> boundaries{"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};
    boundaries.resize(2 * static_cast<std::size_t>(dimension));
    source.validate(dimension, boundaries).json().dump();
  }

  const engine::World& world_;
  fs::path scratch_;
  std::vector<fs::path> plugin_folders_;
  engine::Catalog catalog_;
  engine::Console console_{false};
};

int fuzz(const std::vector<std::string>& words) {
  using Reader = std::function<void(Readers&, const fs::path&, Mutator&)>;
  const std::map<std::string, Reader> by_name{{"case", &Readers::read_case},
                                              {"table", &Readers::read_table},
                                              {"mesh", &Readers::read_mesh},
                                              {"checkpoint", &Readers::resume}};
  const Reader& read = by_name.at(words.at(0));
  const std::uint64_t first = std::stoull(words.at(1));
  const std::uint64_t rounds = std::stoull(words.at(2));
  const fs::path scratch = words.at(3);
  const engine::Session session;
  Readers readers(session.world(), scratch, words.at(4));
  const std::vector<fs::path> samples(words.begin() + 5, words.end());
  std::vector<std::string> donors;
  donors.reserve(samples.size());
  for (const fs::path& sample : samples) {
    donors.push_back(read_file(fs::is_directory(sample) ? sample / "summary.json" : sample));
  }

  std::uint64_t refused = 0;
  for (std::uint64_t round = first; round < first + rounds; ++round) {
    write(scratch / "round", std::to_string(round));
    alarm(seconds_of_a_hang);
    Mutator mutator(round, donors);
    try {
      read(readers, mutator.pick(samples), mutator);
    } catch (const Error& error) {
      if (error.fault() != Fault::bad_input) throw;
      ++refused;
    }
  }
  std::cout << "read " << rounds - refused << " refused " << refused << '\n';
  return 0;
}

}  // namespace
}  // namespace weald::fuzz

int main(int count, char** arguments) try {
  return weald::fuzz::fuzz({arguments + 1, arguments + count});
} catch (const std::exception& error) {
  std::cerr << "not a refusal: " << error.what() << '\n';
  return 1;
}
