#include "queuegate/controller/release/release_loop.hpp"

#include <algorithm>

#include "queuegate/controller/release/latest_plan.hpp"
#include "queuegate/controller/status/held_events.hpp"
#include "queuegate/controller/status/status_writer.hpp"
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
constexpr Pause hindered_pause{500};
constexpr Pause idle_pause{30'000};
// Rather than tell every owner that the nodes are not known yet.
constexpr Seconds first_list_patience{3};

}  // namespace

class ReleaseLoop::Impl {
 public:
  Impl(Replica& replica, const Clock& clock, ReleaseListener on_release)
      : replica_(replica),
        clock_(clock),
        on_release_(std::move(on_release)),
        nodes_(replica, clock, wakeup_),
        releaser_(replica, clock),
        events_(replica, clock, plan_),
        statuses_(replica, clock, plan_) {
    replica.on_change([this] {
      wakeup_.notify();
      statuses_.notify();
    });
    replica.while_leading([this](const std::stop_token& stop) { run(stop); });
    replica.while_leading([this](const std::stop_token& stop) { events_.run(stop); });
    replica.while_leading([this](const std::stop_token& stop) { statuses_.run(stop); });
  }

  [[nodiscard]] std::shared_ptr<const schedule::Plan> plan() const { return plan_.get(); }

  [[nodiscard]] Strings reserved_nodes(const std::string& charged_uid, JsonView pod) const {
    return nodes_.node_cache().nodes_to_avoid(plan()->nodes, charged_uid, pod);
  }

  void check_nodes(Decision& decision) const {
    if (!decision.charge_request || !decision.charge_request->record.held_since) {
      return;
    }
    const PolicyPtr policy = replica_.ledger().policy();
    const auto latest = plan();
    schedule::warn_of_reservation(*policy, *latest, clock_.now(), decision);
    if (nodes_.is_complete()) {
      nodes_.node_cache().warn_of_wait(*policy, latest->nodes, clock_.now(), decision);
    }
  }

 private:
  void run(const std::stop_token& stop) {
    nodes_wanted_since_ = clock_.steady();
    Pause pause{0};
    while (wakeup_.wait(pause, stop)) {
      pause = step(stop);
    }
    nodes_.stop();
    publish({});
  }

  // Gives the longest time to sleep.
  Pause step(const std::stop_token& stop) {
    if (!nodes_.is_on()) {
      nodes_wanted_since_ = clock_.steady();
    }
    nodes_.follow_policy();
    const bool awaits_nodes = nodes_.is_on() && !nodes_.is_complete() &&
                              clock_.steady() < nodes_wanted_since_ + first_list_patience;
    if (awaits_nodes || !replica_.ledger().ready()) {
      return outdated_pause;
    }
    if (has_work()) {
      return pass(stop);
    }
    if (const auto last = plan(); !last->waiting.empty() || !last->nodes.promised.empty()) {
      publish({.nodes = {.pending_bindings = last->nodes.pending_bindings}});
    }
    return idle_pause;
  }

  // With nothing held, passes go on only to see the latest releases onto their nodes.
  [[nodiscard]] bool has_work() const {
    const auto last = plan();
    const bool awaits_binding = nodes_.is_on() && last->wake_at.has_value() &&
                                clock_.steady() < last_release_ + schedule::binding_timeout;
    return replica_.ledger().counts().held > 0 || !last->nodes.reserved.empty() || awaits_binding ||
           !last->releases.empty();
  }

  Pause pass(const std::stop_token& stop) {
    const SteadyTime began = clock_.steady();
    const schedule::NodeTable table = nodes_.table();
    // Before any release, so that its pods are steered by the plan that released it.
    publish(
        schedule::plan_releases(replica_.ledger().snapshot(), table, plan()->nodes, releaser_.failures()));
    const Pause rest = std::chrono::ceil<Pause>((clock_.steady() - began) * pass_rest_factor);

    const auto made = plan();
    Pause pause = release_all(made->releases, stop);
    if (made->wake_at) {
      pause = std::clamp(std::chrono::ceil<Pause>(*made->wake_at - clock_.now()), Pause{0}, pause);
    }
    sleep_for(std::clamp(rest, shortest_pass_gap, longest_pass_gap), stop);
    return releaser_.has_failures() ? std::min<Pause>(pause, Seconds{1}) : pause;
  }

  // One after another, which keeps their order.
  Pause release_all(const std::vector<RecordPtr>& releases, const std::stop_token& stop) {
    const SteadyTime deadline = clock_.steady() + longest_release_run;
    for (const RecordPtr& workload : releases) {
      const Release result = releaser_.release(*workload, stop);
      if (result == Release::done) {
        last_release_ = clock_.steady();
        on_release_(clock_.now() - workload->held_since.value_or(workload->created));
        events_.released(workload);
      } else if (result == Release::hindered) {
        sleep_for(hindered_pause, stop);
      }
      if (result == Release::hindered || clock_.steady() > deadline) {
        return Pause{0};
      }
    }
    return releases.empty() ? idle_pause : outdated_pause;
  }

  void publish(schedule::Plan plan) {
    plan_.set(std::move(plan));
    events_.plan_changed();
    statuses_.notify();
  }

  Replica& replica_;
  const Clock& clock_;
  ReleaseListener on_release_;
  Wakeup wakeup_;
  LatestPlan plan_;
  NodeWatch nodes_;
  Releaser releaser_;
  HeldEvents events_;
  StatusWriter statuses_;
  SteadyTime nodes_wanted_since_;
  SteadyTime last_release_;
};

ReleaseLoop::ReleaseLoop(Replica& replica, const Clock& clock, ReleaseListener on_release)
    : impl_(std::make_unique<Impl>(replica, clock, std::move(on_release))) {}

ReleaseLoop::~ReleaseLoop() = default;

std::shared_ptr<const schedule::Plan> ReleaseLoop::plan() const { return impl_->plan(); }

Strings ReleaseLoop::reserved_nodes(const std::string& charged_uid, JsonView pod) const {
  return impl_->reserved_nodes(charged_uid, pod);
}

void ReleaseLoop::check_nodes(Decision& decision) const { impl_->check_nodes(decision); }

}  // namespace queuegate::controller
