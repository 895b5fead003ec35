#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/controller/watches/workload_watches.hpp"

namespace queuegate::controller {

// The watch of one kind, and how far the ledger can be trusted about that kind.
class WorkloadWatches::Source final : public kube::Observer {
 public:
  Source(WorkloadWatches& watches, std::string kind, const ApiResource& api);

  [[nodiscard]] const ApiResource& api() const { return api_; }
  [[nodiscard]] kube::Watcher& watcher() { return watcher_; }
  [[nodiscard]] bool is_custom() const { return api_ != job_kind().api && api_ != pod_kind().api; }
  // These three need the lock of the WorkloadWatches.
  [[nodiscard]] bool blocks() const {
    return state_ == State::behind || (state_ == State::unreadable && !tolerated_);
  }
  [[nodiscard]] bool is_watched() const { return state_ == State::synced || blocks(); }
  [[nodiscard]] bool is_unreadable() const {
    return state_ == State::unreadable || state_ == State::never_allowed;
  }

  void begin_list() override;
  void end_list() override;
  void observe(JsonView object) override;
  void forget(JsonView object) override;
  void synced() override;
  void stale(const kube::Response& cause) override;

 private:
  // The last three are only for custom kinds. The ledger goes on without a kind that is absent, or that
  // queuegate was never allowed to list.
  enum class State : std::uint8_t { behind, synced, unreadable, absent, never_allowed };

  [[nodiscard]] State state_after(const kube::Response& cause) const;
  [[nodiscard]] kube::WatchOptions watch_options() const;
  void log_unreadable(const kube::Response& cause);
  void become(State state);

  WorkloadWatches& watches_;
  const std::string kind_;
  const ApiResource api_;
  const bool tolerated_;
  RepeatedErrorLog errors_;
  // nullopt: the source is synced.
  std::optional<SteadyTime> behind_since_;
  bool ever_listed_ = false;
  State state_ = State::behind;
  kube::Watcher watcher_;
};

}  // namespace queuegate::controller
