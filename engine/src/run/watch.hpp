// What happens outside the simulation, agreed among the ranks: signals, requests and wall time.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "parallel/stopwatch.hpp"
#include "parallel/world.hpp"
#include "run/inbox.hpp"
#include "run/request.hpp"

namespace weald::engine {

/// From now on SIGTERM, SIGINT and SIGUSR1 only ask the run to stop.
void catch_stop_signals();

class Watch {
public:
  struct News {
    double walltime = 0;                        ///< the watch's age on the root
    std::optional<std::string> reason_to_stop;  ///< "signal", "request" or "walltime"
    Wishes wishes;
  };

  Watch(const World& world, const Stopwatch& launch, const Request& request)
      : world_(&world),
        folder_(request.folder),
        earlier_seconds_(request.earlier_seconds + launch.seconds()) {}

  /// Collective, once a step. `seconds_to_stop` is what the last checkpoint and outputs will take.
  News poll(std::optional<double> limit, double seconds_to_stop);

  /// Collective. Whether a stop was requested that a fault has kept from being carried out.
  bool is_stop_pending() const;
  void forget_stop() const;

private:
  std::filesystem::path stop_mark() const { return folder_ / "requests" / ".stopping"; }

  const World* world_;
  std::filesystem::path folder_;
  Stopwatch age_;
  double earlier_seconds_;
  std::optional<double> last_poll_;
  double next_look_ = 0;
  double longest_turn_ = 0;
};

}  // namespace weald::engine
