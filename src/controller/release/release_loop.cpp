#include "queuegate/controller/release/release_loop.hpp"

#include <algorithm>

#include "queuegate/controller/status/held_events.hpp"
#include "queuegate/controller/status/status_writer.hpp"
#include "queuegate/schedule/schedule.hpp"
#include "release/releaser.hpp"
#include "watches/node_watch.hpp"

namespace queuegate::controller {
namespace {

using Pause = std::chrono::milliseconds;

// Changes that come in a burst share a pass, and passes take a bounded share of one core.
constexpr Pause shortest_pass_gap{10};
constexpr Pause longest_pass_gap{500};
constexpr int pass_rest_factor = 3;
// After this long, a plan is too old to go on releasing by.
constexpr Pause longest_release_run{1000};
constexpr Pause outdated_pause{100};
constexpr Pause failure_pause{300};
constexpr Pause idle_pause{30'000};
// Rather than tell every owner that the nodes are not known yet.
constexpr Seconds first_list_patience{3};

}  // namespace

class ReleaseLoop::Impl {
 public:
  Impl(Replica& replica, const Clock& clock, ReleaseListener on_release)
      : replica_(replica),
        engine_(replica.engine()),
        clock_(clock),
        on_release_(std::move(on_release)),
        nodes_(replica.client(), clock, engine_, [&replica] { replica.relist_pods(); }),
        releaser_(engine_, replica.client()),
        events_(engine_, replica.client(), clock,
                [&replica](std::string_view kind) { return replica.resource_of(kind); }),
        statuses_(engine_, replica.client(), clock) {
    replica.on_change([this] {
      wakeup_.notify();
      statuses_.notify();
    });
    replica.while_leading([this](const std::stop_token& stop) { run(stop); });
    replica.while_leading([this](const std::stop_token& stop) { events_.run(stop); });
    replica.while_leading([this](const std::stop_token& stop) { statuses_.run(stop); });
  }

 private:
  void run(const std::stop_token& stop) {
    nodes_wanted_since_ = clock_.steady();
    Pause pause{0};
    while (wakeup_.wait(pause, stop)) {
      pause = step(stop);
    }
    nodes_.stop();
  }

  // Gives the longest time to sleep.
  Pause step(const std::stop_token& stop) {
    if (!engine_.needs_nodes()) {
      nodes_wanted_since_ = clock_.steady();
    }
    nodes_.follow_policy();
    const SteadyTime began = clock_.steady();
    const bool awaits_nodes =
        engine_.needs_nodes() && !engine_.knows_nodes() && began < nodes_wanted_since_ + first_list_patience;
    if (awaits_nodes || !engine_.can_grant()) {
      return outdated_pause;
    }
    const PlanPtr earlier = engine_.plan();
    const PlanPtr plan = engine_.schedule();
    if (plan != earlier) {
      events_.plan_changed();
      statuses_.notify();
    }
    const Pause rest = std::chrono::ceil<Pause>((clock_.steady() - began) * pass_rest_factor);
    Pause pause = release_all(plan->releases, stop);
    if (plan->wake_at) {
      pause = std::clamp(std::chrono::ceil<Pause>(*plan->wake_at - clock_.now()), Pause{0}, pause);
    }
    sleep_for(std::clamp(rest, shortest_pass_gap, longest_pass_gap), stop);
    return pause;
  }

  // The releases go one after another, which keeps their order.
  Pause release_all(const std::vector<RecordPtr>& releases, const std::stop_token& stop) {
    const SteadyTime deadline = clock_.steady() + longest_release_run;
    for (const RecordPtr& workload : releases) {
      const std::optional<ApiResource> api = replica_.resource_of(workload->kind);
      const ReleaseResult result =
          api ? releaser_.release(*workload, *api, stop)
              : ReleaseResult{.next = engine_.release_finished(*workload, ReleaseOutcome::refused,
                                                               "its kind is no longer known")};
      if (result.is_stored) {
        on_release_(clock_.now() - schedule::arrival_of(*workload));
        events_.released(workload);
      } else if (result.next == NextStep::pause) {
        sleep_for(failure_pause, stop);
      }
      if (result.next != NextStep::go_on || clock_.steady() > deadline) {
        return Pause{0};
      }
    }
    return releases.empty() ? idle_pause : outdated_pause;
  }

  Replica& replica_;
  Engine& engine_;
  const Clock& clock_;
  ReleaseListener on_release_;
  Wakeup wakeup_;

  NodeWatch nodes_;
  Releaser releaser_;
  HeldEvents events_;
  StatusWriter statuses_;
  SteadyTime nodes_wanted_since_;
};

ReleaseLoop::ReleaseLoop(Replica& replica, const Clock& clock, ReleaseListener on_release)
    : impl_(std::make_unique<Impl>(replica, clock, std::move(on_release))) {}

ReleaseLoop::~ReleaseLoop() = default;

}  // namespace queuegate::controller
