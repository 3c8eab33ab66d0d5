#pragma once

#include <cstddef>

#include <weald/plugin.hpp>

namespace weald {

/// C++ that any expression can call, by the name that a case gives it under `functions`.
/// Constructed from (const Options&) alone, before there is a mesh.
class Function : public Plugin {
public:
  /// At least one.
  virtual std::size_t argument_count() const = 0;

  /// Must depend on the arguments and the options alone. Any rank or thread may call it.
  virtual double value(const double* arguments) const = 0;

  static constexpr const char* kind = "function";

  static weald_function_calls calls() {
    return {sizeof(weald_function_calls),
            [](void* self, std::size_t* count) {
              return detail::with<Function>(self,
                                            [&](Function& it) { *count = it.argument_count(); });
            },
            [](void* self, std::size_t count, const double* arguments, double* values) {
              return detail::with<Function>(self, [&](Function& it) {
                const std::size_t width = it.argument_count();
                for (std::size_t i = 0; i < count; ++i) values[i] = it.value(arguments + i * width);
              });
            }};
  }
};

}  // namespace weald
