// A case file: read, overridden, validated and saved.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "case/callable.hpp"
#include "case/catalog.hpp"
#include "case/input_errors.hpp"
#include "case/source_text.hpp"
#include "case/value.hpp"

namespace weald::engine {

/// Gives the bytes of a file, or throws an `Error`.
using FileReader = std::function<std::string(const std::filesystem::path&)>;

/// Validation has two stages, since most of a case depends on the mesh that the first describes.
/// Each throws `InputErrors` with every fault that it can see. The values live as long as the case.
class Case {
public:
  /// Calls `read` once, for `path`, and applies `overrides`, each "KEY=VALUE". Throws `InputErrors`
  /// if the file is not YAML or an override cannot be applied. `catalog` must outlive the case.
  Case(const std::filesystem::path& path, const std::vector<std::string>& overrides,
       const Catalog& catalog, const FileReader& read = read_case_file);
  Case(Case&&) noexcept;
  Case& operator=(Case&&) noexcept;
  ~Case();

  /// Before validation: says how to make what `functions` chooses.
  void load_functions_with(FunctionLoader loader);
  /// Before validation: makes it a fault to name a file outside the case file's folder.
  void confine();

  /// The `mesh` section. If it or a parameter is at fault, the error also lists the other faults
  /// that show without a mesh. The first list with an item per dimension sets the length of the
  /// rest.
  const Value& validate_mesh() { return validate_section("mesh"); }
  /// The same for the section that says how many processes the case needs.
  const Value& validate_resilience() { return validate_section("resilience"); }

  /// The whole case, apart from `parameters`, which live on in the expressions that use them.
  const Value& validate(int dimension, const std::vector<std::string>& boundary_names);

  /// Refuses the parameters that would hide these fields, or components, in an expression.
  void expect_unhidden(const std::vector<std::string>& fields) const;

  /// Has `name` a meaning in expressions, apart from the fields?
  bool defines(const std::string& name) const;

  /// After `validate`: writes `folder`/case.yaml atomically, with copies of the files that it
  /// names. The user's text and comments are kept unless an override or a moved file changes a
  /// value.
  void save(const std::filesystem::path& folder) const;

  /// After `validate`: writes the case with its overrides as `file`, comments included.
  void copy_to(const std::filesystem::path& file) const;

private:
  struct State;

  const Value& validate_section(std::string_view key);

  std::unique_ptr<State> state_;
};

}  // namespace weald::engine
