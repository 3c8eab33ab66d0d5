// weald-engine: the command line of the engine, which the `weald` command or a site's own MPI
// launcher starts.

#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include <boost/program_options.hpp>

#include "case/case_declaration.hpp"
#include "case/catalog.hpp"
#include "case/json_schema.hpp"
#include "case/overrides.hpp"
#include "observe/console.hpp"
#include "observe/json.hpp"
#include "parallel/heap.hpp"
#include "plugin/local_store.hpp"
#include "run/commands.hpp"
#include "run/machine.hpp"
#include "run/muster.hpp"
#include "run/watch.hpp"

namespace {

namespace fs = std::filesystem;
namespace po = boost::program_options;
using namespace weald;
using namespace weald::engine;

constexpr const char* usage = R"(usage: weald-engine run CASE --output DIR [--set KEY=VALUE]...
       weald-engine resume DIR [--step N] [--set KEY=VALUE]...
       weald-engine check CASE [--ranks N] [--json] [--add-json] [--steering] [--set KEY=VALUE]...
       weald-engine layout CASE [--set KEY=VALUE]...
       weald-engine expand CASE [--set KEY=VALUE]...
       weald-engine write CASE --output FILE [--set KEY=VALUE]...
       weald-engine values KEY=[A, B, ...]...
       weald-engine tidy STORE...
       weald-engine plugins
       weald-engine keys
       weald-engine schema
       weald-engine machine
       weald-engine network
Each takes --plugin-path DIR, any number of times. Start run, resume and network with mpirun or srun.
  --add-json        follow the report in words with that in JSON
  --confined        the case may name no file outside its own folder
  --expect-ranks N  the ranks of each team; further processes are spares
  --threads N       the threads of each rank
  --lost-at TIME    resume as the recovery from a loss at this Unix time
  --began-at TIME   count time.walltime from this Unix time
  --steering        refuse overrides that a running job cannot take)";

constexpr int most_threads = 1024;

struct CommandLine {
  std::string command;
  Request request;
  std::string output;
  std::vector<std::string> subjects;
  bool as_json = false;
  bool adds_json = false;
  bool is_supervised = false;
};

CommandLine parse(int count, char** arguments) {
  CommandLine line;
  Request& request = line.request;
  std::vector<std::string> plugin_paths;
  bool wants_help = false;
  po::options_description options;
  auto add = options.add_options();
  add("command", po::value(&line.command));
  add("subject", po::value(&line.subjects));
  add("output,o", po::value(&line.output));
  add("set", po::value(&request.overrides));
  add("plugin-path", po::value(&plugin_paths));
  add("step", po::value<std::int64_t>()->notifier([&](std::int64_t step) { request.step = step; }));
  for (const char* name : {"ranks,n", "expect-ranks"}) {
    add(name, po::value<int>()->notifier([&](int ranks) { request.ranks = std::max(ranks, 1); }));
  }
  add("threads,t", po::value(&request.threads));
  add("lost-at",
      po::value<double>()->notifier([&](double time) { request.recovery = {"relaunch", time}; }));
  add("began-at", po::value<double>()->notifier([&](double time) {
    request.earlier_seconds = std::max(unix_time() - time, 0.0);
  }));
  add("confined", po::bool_switch(&request.is_confined));
  add("steering", po::bool_switch(&request.is_steering));
  add("json", po::bool_switch(&line.as_json));
  add("add-json", po::bool_switch(&line.adds_json));
  add("supervised", po::bool_switch(&line.is_supervised));
  add("help,h", po::bool_switch(&wants_help));
  po::positional_options_description positions;
  positions.add("command", 1).add("subject", -1);
  try {
    po::variables_map values;
    po::store(
        po::command_line_parser(count, arguments).options(options).positional(positions).run(),
        values);
    po::notify(values);
  } catch (const po::error& error) {
    throw Error(Fault::bad_input, error.what(), "\n", usage);
  }
  if (request.threads < 1 || request.threads > most_threads) {
    throw Error(Fault::bad_input, "--threads must be from 1 to ", most_threads, ".");
  }
  if (wants_help) line.command = "help";

  const std::string subject = line.subjects.size() == 1 ? line.subjects[0] : "";
  request.plugin_folders = plugin_folders(plugin_paths);
  request.resumes = line.command == "resume";
  if (request.resumes) request.folder = subject;
  if (line.command == "run") request.folder = line.output;
  request.case_file = request.resumes ? request.folder / "case.yaml" : fs::path(subject);
  const bool has_subject = !subject.empty();
  const bool is_whole =
      line.command == "help" || line.command == "plugins" || line.command == "schema" ||
      line.command == "keys" || line.command == "tidy" || line.command == "machine" ||
      line.command == "network" || line.command == "values" ||
      ((line.command == "check" || line.command == "layout" || line.command == "expand") &&
       has_subject) ||
      (request.resumes && has_subject) ||
      ((line.command == "run" || line.command == "write") && has_subject && !line.output.empty() &&
       !request.recovery);
  if (!is_whole) throw Error(Fault::bad_input, usage);
  return line;
}

int obey(const CommandLine& line, const Stopwatch& since_start) {
  if (line.command == "help") {
    std::cout << usage << '\n';
    return 0;
  }
  if (line.command == "plugins" || line.command == "schema") {
    const Catalog catalog(line.request.plugin_folders);
    std::cout << text_of(line.command == "schema" ? json_schema(catalog) : catalog.listing(), 2)
              << '\n';
    return 0;
  }
  if (line.command == "keys") {
    std::cout << case_schema() << '\n';
    return 0;
  }
  if (line.command == "machine") {
    std::cout << text_of(measure_machine()) << '\n';
    return 0;
  }
  if (line.command == "network") {
    const Session session;
    const Json network = measure_network(session.world());
    if (session.world().is_root()) std::cout << text_of(network) << '\n';
    return 0;
  }
  if (line.command == "values") {
    Json lists = Json::array();
    for (const std::string& variation : line.subjects) lists.push_back(varied_values(variation));
    std::cout << text_of(lists) << '\n';
    return 0;
  }
  if (line.command == "layout") {
    std::cout << text_of(read_policy(line.request).json()) << '\n';
    return 0;
  }
  if (line.command == "tidy") {
    for (const std::string& store : line.subjects) remove_store(store);
    return 0;
  }
  if (line.command == "check") {
    return check_case(Session().world(), line.request, line.as_json, line.adds_json);
  }
  if (line.command == "expand") return expand_case(Session().world(), line.request);
  if (line.command == "write") return write_case(Session().world(), line.request, line.output);
  catch_stop_signals();
  return launch(line.request, line.is_supervised, since_start);
}

}  // namespace

int main(int count, char** arguments) {
  const Stopwatch since_start;
  keep_freed_memory();
  bool is_supervised = false;
  try {
    const CommandLine line = parse(count, arguments);
    is_supervised = line.is_supervised;
    return obey(line, since_start);
  } catch (...) {
    const Error error = current_error();
    Console(is_supervised).verdict(static_cast<int>(error.fault()), error.what(), true);
    return static_cast<int>(error.fault());
  }
}
