// The engine's hold on one plugin.
#pragma once

#include <memory>
#include <string>

#include <weald/abi/plugin.h>

#include "case/catalog.hpp"
#include "case/value.hpp"
#include "plugin/boundary.hpp"
#include "plugin/host.hpp"
#include "plugin/loader.hpp"

namespace weald::engine {

/// `Calls` is the table of the plugin's kind.
template <class Calls>
class Instance {
public:
  /// Collective.
  Instance(Host& host, const Value& choice)
      : options_(&choice),
        plugin_(&load_plugin(host.catalog, choice)),
        self_(nullptr, plugin_->destroy) {
    void* self = nullptr;
    check(plugin_->create(host.handle(), choice.handle(), nullptr, &self));
    self_.reset(self);
  }

  const Value& options() const { return *options_; }
  const std::string& type() const { return options_->text("type"); }
  const Calls& calls() const { return *static_cast<const Calls*>(plugin_->calls); }
  void* self() const { return self_.get(); }

  /// Of an output or a checkpoint that writes in the background.
  bool finish(bool waits) const {
    std::int32_t is_finished = 0;
    call(&Calls::finish, waits ? 1 : 0, &is_finished);
    return is_finished != 0;
  }

  void rebuild() const { check(plugin_->rebuild(self())); }

  /// As in `physics.call(&weald_physics_calls::advance, time, step)`.
  template <class Member, class... Arguments>
  void call(Member member, Arguments... arguments) const {
    check((calls().*member)(self(), arguments...));
  }

private:
  const Value* options_;
  const weald_plugin* plugin_;
  std::unique_ptr<void, void (*)(void*)> self_;
};

}  // namespace weald::engine
