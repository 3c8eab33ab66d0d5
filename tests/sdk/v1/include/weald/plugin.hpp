// What every plugin is, and how a class becomes a library's plugin.
//
// A plugin derives from its kind's class, declares its options in
// `static void describe(weald::Schema&)`, and ends its source file with WEALD_PLUGIN.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include <weald/assessment.hpp>
#include <weald/context.hpp>
#include <weald/detail/host.hpp>
#include <weald/operator.hpp>
#include <weald/options.hpp>
#include <weald/schema.hpp>

namespace weald {

class Plugin {
public:
  Plugin() = default;
  Plugin(const Plugin&) = delete;
  Plugin& operator=(const Plugin&) = delete;
  virtual ~Plugin() = default;

  /// Collective. The elements have changed, or exist for the first time: derive again all that is
  /// not in the state registry. Solvers and preconditioners are created anew instead.
  virtual void rebuild() {}
};

namespace detail {

/// Runs `work` on the plugin of kind `Kind` behind the C boundary's `self`.
template <class Kind, class Work>
weald_status with(void* self, Work&& work) noexcept {
  return guard([&] { work(static_cast<Kind&>(*static_cast<Plugin*>(self))); });
}

template <class Kind>
weald_status finish(void* self, std::int32_t waits, std::int32_t* is_finished) {
  return with<Kind>(self, [&](Kind& it) { *is_finished = it.finish(waits != 0) ? 1 : 0; });
}

template <class Class>
const char* describe() noexcept {
  try {
    static const std::string text = [] {
      Schema schema;
      Class::describe(schema);
      return schema.json();
    }();
    return text.c_str();
  } catch (...) {
    return nullptr;
  }
}

template <class Class>
weald_status create(weald_run* run, const weald_options* handle, weald_operator* served,
                    void** self) {
  return guard([&] {
    const Options options(handle);
    Plugin* plugin = nullptr;
    if constexpr (std::is_constructible_v<Class, const Options&, const Operator&>) {
      plugin = new Class(options, Operator::borrow(served));
    } else if constexpr (std::is_constructible_v<Class, const Options&>) {
      plugin = new Class(options);
    } else {
      plugin = new Class(options, Context(run));
    }
    *self = plugin;
  });
}

template <class Class, class = void>
inline constexpr decltype(weald_plugin::assess) assessor = nullptr;

template <class Class>
weald_status assess(weald_run* run, const weald_options* options, const weald_outline* system,
                    weald_traits* traits) {
  return guard([&] {
    deliver<weald_traits>(Class::assess(Options(options), Outline(run, *system)), traits);
  });
}

template <class Class>
inline constexpr auto assessor<Class, std::void_t<decltype(&Class::assess)>> = &assess<Class>;

template <class Class>
const weald_plugin* enter(const weald_api* api, const char* name) {
  engine_api = api;
  plugin_name = name;
  static const auto calls = Class::calls();
  static const weald_plugin plugin{
      sizeof plugin,
      WEALD_ABI_VERSION,
      WEALD_ABI_REVISION,
      Class::kind,
      name,
      describe<Class>,
      create<Class>,
      [](void* self) { return with<Plugin>(self, [](Plugin& it) { it.rebuild(); }); },
      [](void* self) { delete static_cast<Plugin*>(self); },
      &calls,
      assessor<Class>};
  return &plugin;
}

/// A plugin that another one has chosen by an option.
template <class Calls>
class Nested {
public:
  Nested(const Options& choice, const Operator& served)
      : Nested(choice, served.context(), served) {}
  Nested(const Options& choice, const Context& context,
         const Operator& served = Operator::borrow(nullptr))
      : served_(served) {
    check(api().host->load_plugin(context.handle(), choice.handle(), &plugin_));
    check(plugin_->create(context.handle(), choice.handle(), served.handle(), &self_));
  }
  /// Outside a run.
  Nested(const weald_plugin& plugin, const Options& choice)
      : served_(Operator::borrow(nullptr)), plugin_(&plugin) {
    check(plugin_->create(nullptr, choice.handle(), nullptr, &self_));
  }
  Nested(const Nested&) = delete;
  Nested& operator=(const Nested&) = delete;
  ~Nested() { plugin_->destroy(self_); }

  const Calls& calls() const { return *static_cast<const Calls*>(plugin_->calls); }
  void* self() const { return self_; }
  void rebuild() const { check(plugin_->rebuild(self_)); }

private:
  Operator served_;
  const weald_plugin* plugin_ = nullptr;
  void* self_ = nullptr;
};

}  // namespace detail
}  // namespace weald

/// Makes `Class` this library's plugin, which cases choose as `name`.
#define WEALD_PLUGIN(Class, name)                                           \
  extern "C" const weald_plugin* weald_plugin_entry(const weald_api* api) { \
    return weald::detail::enter<Class>(api, name);                          \
  }
