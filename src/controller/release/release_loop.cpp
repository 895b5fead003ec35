#include "queuegate/controller/release/release_loop.hpp"

#include <algorithm>
#include <thread>

#include "queuegate/controller/status/held_events.hpp"
#include "queuegate/controller/status/status_writer.hpp"
#include "queuegate/schedule/schedule.hpp"
#include "release/releaser.hpp"

namespace queuegate::controller {
namespace {

using Pause = std::chrono::milliseconds;

// Changes that come in a burst share a pass, and passes take a bounded share of one core.
constexpr Pause shortest_pass_gap{10};
constexpr Pause longest_pass_gap{500};
constexpr int pass_rest_factor = 3;
// After this long, a plan is too old to go on releasing by.
constexpr Pause longest_release_run{1000};
// A few releases go one after another, which keeps their exact order. Many go in batches, for speed.
constexpr std::size_t batches_per_plan = 16;
constexpr std::size_t largest_batch = 16;
constexpr Pause outdated_pause{100};
constexpr Pause failure_pause{300};
constexpr Pause idle_pause{30'000};
// The first list of Nodes is waited for this long, before every owner is told that the nodes are not known
// yet.
constexpr Seconds first_list_timeout{3};

}  // namespace

class ReleaseLoop::Impl {
 public:
  Impl(Engine& engine, kube::Client& client, const Clock& clock, ResourceFinder resource_of,
       ReleaseListener on_release)
      : engine_(engine),
        clock_(clock),
        on_release_(std::move(on_release)),
        releaser_(engine, client, resource_of),
        events_(engine, client, clock, std::move(resource_of)),
        statuses_(engine, client, clock) {}

  void run(const std::stop_token& stop) {
    const std::jthread events([&] { events_.run(stop); });
    const std::jthread statuses([&] { statuses_.run(stop); });
    nodes_wanted_since_ = clock_.steady();
    Pause pause{0};
    while (wakeup_.wait(pause, stop)) {
      pause = step(stop);
    }
  }

  void post_refusal(Refusal refusal) { events_.refused(std::move(refusal)); }

  void notify() {
    wakeup_.notify();
    statuses_.notify();
  }

 private:
  // Makes one plan and its releases. Gives the longest time to sleep before the next.
  Pause step(const std::stop_token& stop) {
    if (!engine_.needs_nodes()) {
      nodes_wanted_since_ = clock_.steady();
    }
    const SteadyTime began = clock_.steady();
    const bool awaits_nodes =
        engine_.needs_nodes() && !engine_.knows_nodes() && began < nodes_wanted_since_ + first_list_timeout;
    if (awaits_nodes || !engine_.can_grant()) {
      return outdated_pause;
    }
    const PlanPtr earlier = engine_.plan();
    const PlanPtr plan = engine_.schedule();
    // An admin's action on a suspended workload leaves the plan as it is.
    events_.plan_changed();
    if (plan != earlier) {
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

  Pause release_all(std::span<const RecordPtr> releases, const std::stop_token& stop) {
    const SteadyTime deadline = clock_.steady() + longest_release_run;
    const std::size_t batch = std::clamp<std::size_t>(releases.size() / batches_per_plan, 1, largest_batch);
    for (std::size_t first = 0; first < releases.size(); first += batch) {
      const ReleaseResult result =
          releaser_.release(releases.subspan(first, std::min(batch, releases.size() - first)), stop);
      for (const RecordPtr& workload : result.stored) {
        if (workload->held_since) {
          on_release_(clock_.now() - schedule::arrival_of(*workload));
          events_.released(workload);
        }
      }
      if (result.next == NextStep::pause) {
        sleep_for(failure_pause, stop);
      }
      if (result.next != NextStep::go_on || clock_.steady() > deadline) {
        return Pause{0};
      }
    }
    return releases.empty() ? idle_pause : outdated_pause;
  }

  Engine& engine_;
  const Clock& clock_;
  const ReleaseListener on_release_;
  Wakeup wakeup_;
  Releaser releaser_;
  HeldEvents events_;
  StatusWriter statuses_;
  SteadyTime nodes_wanted_since_;
};

ReleaseLoop::ReleaseLoop(Engine& engine, kube::Client& client, const Clock& clock, ResourceFinder resource_of,
                         ReleaseListener on_release)
    : impl_(std::make_unique<Impl>(engine, client, clock, std::move(resource_of), std::move(on_release))) {}

ReleaseLoop::~ReleaseLoop() = default;

void ReleaseLoop::run(const std::stop_token& stop) { impl_->run(stop); }

void ReleaseLoop::post_refusal(Refusal refusal) { impl_->post_refusal(std::move(refusal)); }

void ReleaseLoop::notify() { impl_->notify(); }

}  // namespace queuegate::controller
