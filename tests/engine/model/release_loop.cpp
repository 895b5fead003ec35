#include "release_loop.hpp"

namespace queuegate::model {
namespace {

const std::string own_account = "system:serviceaccount:queuegate:queuegate";

// The object after the patch, which must be complete and must name the version that it replaces.
Value checked_result(Engine& engine, const Object& stored, const Release& release) {
  std::optional<Value> result = patched(stored.json, release.patch);
  if (result != release.object) {
    throw Violation("a release patch gives the release's object", release.patch.dump());
  }
  Value newer = stored.json;
  newer.set("/metadata/resourceVersion", "newer");
  if (const auto blind = patched(newer, release.patch);
      blind && (*blind)["metadata"]["resourceVersion"].text() == "newer") {
    throw Violation("a release patch fails on a changed object", release.patch.dump());
  }
  const Mutation mutation = engine.mutate(
      {.object = *result, .old_object = stored.json, .ns = stored.identity.ns, .user = own_account});
  if (mutation.object != *result) {
    throw Violation("a release patch needs nothing from mutate", json_patch(*result, mutation.object).dump());
  }
  return std::move(*result);
}

}  // namespace

ObjectPtr ReleaseLoop::get(std::string_view kind, const std::string& ns, const std::string& name) const {
  return api_.find(kind == "Job" ? ObjectKind::job : ObjectKind::pod, ns, name);
}

void ReleaseLoop::run(Replica& leader) {
  Engine& engine = leader.engine;
  settle_pending_charges(engine);
  while (timeline_.now() >= paused_until_ && (leader.changed || timeline_.now() >= wake_at_)) {
    leader.changed = false;
    const PlanPtr plan = engine.schedule();
    wake_at_ = plan->wake_at ? timeline_.alarm_at(std::max(*plan->wake_at, timeline_.now() + Millis{10}))
                             : Time::max();
    // The product needs a far larger plan before it sends releases side by side.
    const std::size_t batch = plan->releases.size() >= 3 ? 3 : 1;
    for (std::span<const RecordPtr> left = plan->releases; !left.empty();) {
      const std::size_t count = std::min(batch, left.size());
      const NextStep next = release(engine, left.first(count));
      left = left.subspan(count);
      // A release that came to nothing may be planned again at once, and time must pass meanwhile.
      paused_until_ = timeline_.alarm_in(Millis{next == NextStep::pause ? 500 : 100});
      leader.changed = true;
      if (next != NextStep::go_on) {
        break;
      }
    }
  }
}

NextStep ReleaseLoop::release(Engine& engine, std::span<const RecordPtr> batch) {
  std::vector<std::tuple<RecordPtr, ObjectPtr, Release>> begun;
  for (const RecordPtr& planned : batch) {
    const ObjectPtr stored = get(planned->kind, planned->ns, planned->name);
    if (!stored) {
      engine.release_finished(*planned, ReleaseOutcome::conflict, "");
    } else if (Release release = engine.begin_release(*planned, stored->json)) {
      begun.emplace_back(planned, stored, std::move(release));
    }
  }
  NextStep next = NextStep::go_on;
  for (const auto& [planned, stored, release] : begun) {
    const NextStep own = write(engine, *planned, stored, release);
    next = next == NextStep::go_on ? own : next;
  }
  return next;
}

NextStep ReleaseLoop::write(Engine& engine, const WorkloadRecord& planned, const ObjectPtr& stored,
                            const Release& release) {
  journal_.note("    release {}", planned.name);
  std::optional<ReleaseFault> fault;
  if (!faults.empty()) {
    fault = faults.front();
    faults.erase(faults.begin());
  }
  const Answer answer = api_.submit({.author = Author::release_loop,
                                     .user = own_account,
                                     .object = checked_result(engine, *stored, release),
                                     .old = stored,
                                     .approved = timeline_.now()},
                                    fault ? fault->fate : Fate());
  if (answer != Answer::ok) {
    throw Violation("the API server accepts a release",
                    fmt::format("{} of {}", name_of(answer), release.patch.dump()));
  }
  ++journal_.counts[fault ? "failed release" : "release"];
  return fault ? engine.release_finished(planned, fault->outcome, "a fault of the model")
               : engine.release_finished(planned, ReleaseOutcome::stored, "");
}

void ReleaseLoop::settle_pending_charges(Engine& engine) {
  if (timeline_.now() < next_settling_ || engine.ledger().counts().pending_charges == 0) {
    return;
  }
  next_settling_ = timeline_.alarm_in(Seconds{4});
  for (const Overdue& overdue : engine.ledger().overdue()) {
    const ObjectPtr found = get(overdue.kind, overdue.ns, overdue.name);
    engine.settle(overdue, found ? found->json.view() : JsonView());
    ++journal_.counts["overdue pending charge"];
  }
}

}  // namespace queuegate::model
