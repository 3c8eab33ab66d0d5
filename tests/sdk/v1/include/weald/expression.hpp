// An expression of the case, evaluated on many points at once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <weald/abi/options.h>
#include <weald/detail/host.hpp>
#include <weald/error.hpp>

namespace weald {
namespace detail {

inline const weald_options_api& options_api() { return *api().options; }

[[noreturn]] inline void fail_at(const weald_options* value, const std::string& message) {
  check(options_api().fail(value, message.c_str()));
  throw Error(Fault::bad_input, message);
}

}  // namespace detail

/// A view that is valid until the run ends. Any thread may evaluate it.
class Expression {
public:
  explicit Expression(const weald_options* handle) : handle_(handle) {
    std::size_t count = 0;
    std::int32_t uses_time = 0;
    detail::check(detail::options_api().expression(handle_, &count, &uses_time));
    uses_time_ = uses_time != 0;
    for (std::size_t index = 0; index < count; ++index) {
      const char* name = nullptr;
      detail::check(detail::options_api().variable(handle_, index, &name));
      variables_.emplace_back(name);
    }
  }

  /// The names it uses other than `t`, directly or through parameters, in alphabetical order.
  const std::vector<std::string>& variables() const { return variables_; }
  bool uses_time() const { return uses_time_; }
  bool is_constant() const { return variables_.empty() && !uses_time_; }

  /// The value of an expression that `is_constant`.
  double constant() const {
    if (!is_constant()) fail("this must be a constant.");
    double value = 0;
    evaluate(1, nullptr, 0, &value);
    return value;
  }

  /// `inputs` holds an array of `count` numbers for each of `variables()`. A result that is not
  /// finite throws: as bad input that names the point, or as a failure of the numerics if an input
  /// was not finite either.
  void evaluate(std::size_t count, const double* const* inputs, double time, double* out) const {
    detail::check(detail::options_api().evaluate(handle_, count, inputs, time, out));
  }

  /// Throws bad input, located at the expression.
  template <class... Parts>
  [[noreturn]] void fail(const Parts&... message) const {
    detail::fail_at(handle_, concat(message...));
  }

  const weald_options* handle() const { return handle_; }

private:
  const weald_options* handle_;
  std::vector<std::string> variables_;
  bool uses_time_ = false;
};

}  // namespace weald
