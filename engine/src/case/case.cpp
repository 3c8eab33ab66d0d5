#include "case/case.hpp"

#include <deque>
#include <optional>
#include <utility>

#include "case/case_declaration.hpp"
#include "case/definitions.hpp"
#include "case/overrides.hpp"
#include "case/plugin_choices.hpp"
#include "case/read_yaml.hpp"
#include "case/save.hpp"
#include "case/validator.hpp"

namespace weald::engine {
namespace {

namespace fs = std::filesystem;

Node read_root(const std::shared_ptr<const Source>& source,
               const std::vector<std::string>& overrides, FaultList& faults) {
  Node root = read_yaml(source, faults);
  if (root.is_null()) root = Node::of(Node::Shape::map, {source, 1});
  if (root.is_map()) apply_overrides(root, overrides);
  return root;
}

}  // namespace

struct Case::State {
  State(const fs::path& path, const std::vector<std::string>& overrides, const Catalog& catalog,
        const FileReader& read)
      : source(decode_source(path, read(path))),
        root(read_root(source, overrides, faults_of_reading)),
        has_overrides(!overrides.empty()),
        choices(catalog, fs::absolute(path).parent_path()) {}

  Site site() const { return {root.location, ""}; }

  /// Defines the names at the first call, by when it is known whether the case is confined.
  const FaultList& first_faults() {
    if (!std::exchange(has_names, true)) {
      define_names(root, loader, context, values, faults_of_reading);
    }
    return faults_of_reading;
  }

  /// Validates everything, as far as the context allows.
  const Value& validate_root() {
    FaultList faults = first_faults();
    Validator validator(context, faults);
    std::optional<Value> value = validator.validate(case_declaration(), root, site());
    if (value) check_relations(*value, faults);
    if (!value || !faults.empty()) faults.raise();
    files = validator.files();
    return values.emplace_back(std::move(*value));
  }

  FaultList faults_of_reading;  // duplicate keys and parameters
  std::shared_ptr<const Source> source;
  Node root;
  bool has_overrides;
  bool has_names = false;
  FunctionLoader loader;
  PluginChoices choices;
  Context& context = choices.context();
  std::deque<Value> values;  // all that were handed out
  std::optional<std::vector<InputFile>> files;
};

Case::Case(const fs::path& path, const std::vector<std::string>& overrides, const Catalog& catalog,
           const FileReader& read)
    : state_(std::make_unique<State>(path, overrides, catalog, read)) {}

Case::Case(Case&&) noexcept = default;
Case& Case::operator=(Case&&) noexcept = default;
Case::~Case() = default;

void Case::load_functions_with(FunctionLoader loader) { state_->loader = std::move(loader); }

void Case::confine() { state_->context.confine(); }

const Value& Case::validate_section(std::string_view key) {
  FaultList faults = state_->first_faults();
  std::optional<Value> section =
      Validator(state_->context, faults)
          .option(*case_declaration().find(key), state_->root, state_->site());
  if (section && faults.empty()) return state_->values.emplace_back(std::move(*section));
  state_->validate_root();  // throws these faults again, with those of the rest
  faults.raise();
}

const Value& Case::validate(int dimension, const std::vector<std::string>& boundary_names) {
  state_->context.set_mesh({static_cast<std::size_t>(dimension), boundary_names});
  return state_->validate_root();
}

void Case::expect_unhidden(const std::vector<std::string>& fields) const {
  FaultList faults;
  for (const std::string& name : fields) {
    if (const Site* site = state_->context.parameters().site_of(name)) {
      faults.add(*site, in_quotes(name) + " is a field of the physics. Rename the parameter.");
    } else if (defines(name)) {
      faults.add(state_->site(),
                 "The field " + in_quotes(name) +
                     " has a name that means something else in expressions. Rename it.");
    }
  }
  faults.raise_if_any();
}

bool Case::defines(const std::string& name) const {
  return state_->context.parameters().defines(name);
}

void Case::save(const fs::path& folder) const {
  const State& state = *state_;
  if (!state.files) throw Error(Fault::defect, "A case must be validated before it is saved.");
  const auto text = state.has_overrides ? std::nullopt : std::optional(state.source->text);
  save_case(state.root, text, *state.files, fs::absolute(folder));
}

void Case::copy_to(const fs::path& file) const {
  copy_case(state_->source, state_->root, state_->files.value(), fs::absolute(file));
}

}  // namespace weald::engine
