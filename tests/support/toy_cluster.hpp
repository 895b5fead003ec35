#pragma once

#include <map>
#include <string>

#include "queuegate/decide/decide.hpp"
#include "queuegate/decide/record_of.hpp"
#include "queuegate/manifest/defaults.hpp"
#include "support/builder.hpp"
#include "support/policy.hpp"

namespace queuegate::test {

struct Person {
  std::string user = "alice";
  Strings groups;
};

inline Person controller(const std::string& name) {
  return {.user = "system:serviceaccount:kube-system:" + name};
}

struct Admitted {
  Value object;
  Decision decision;

  [[nodiscard]] bool allowed() const { return decision.verdict != Verdict::deny; }
  // Of errors and warnings, in order: "requirement never-fits".
  [[nodiscard]] std::string codes() const {
    Strings names;
    for (const Finding& finding : decision.findings) {
      names.emplace_back(name_of(finding.code));
    }
    return join(names, " ");
  }
  [[nodiscard]] std::string text() const { return describe(decision.findings); }
  [[nodiscard]] JsonView pod_spec() const { return object.at("/spec/template/spec"); }
  [[nodiscard]] Value changed(const std::string& pointer, Value value) const {
    Value copy = object;
    value.view().exists() ? copy.set(pointer, std::move(value)) : copy.erase(pointer);
    return copy;
  }
};

// Takes an object through both phases and into the ledger, in the API server's order. It is for the
// logic alone: the end-to-end tests show what Kubernetes does.
class ToyCluster {
 public:
  explicit ToyCluster(const std::string& policy, const LoadOptions& options = {})
      : ledger(policy_from(policy, options), clock) {}

  Mutation mutate(JsonView object, const Person& person = {}, JsonView old_object = {}) const {
    const PolicyPtr policy = ledger.policy();
    return queuegate::mutate(
        site(*policy),
        {.object = object, .old_object = old_object, .ns = ns, .user = person.user, .groups = person.groups});
  }

  Decision validate(JsonView object, const Person& person = {}, JsonView old_object = {},
                    bool dry_run = false) {
    const PolicyPtr policy = ledger.policy();
    Decision decision = queuegate::validate(
        site(*policy),
        {.object = object, .old_object = old_object, .ns = ns, .user = person.user, .groups = person.groups});
    reserve(ledger, decision, dry_run);
    return decision;
  }

  // Allowed, but not yet seen by the watch.
  Admitted admit(Value object, const Person& person = {}, bool dry_run = false) {
    apply_server_defaults(object);
    object.set("/metadata/namespace", ns);
    Value placed = mutate(object, person).object;
    placed.erase("/status");
    placed.set("/metadata/uid", "uid-" + std::to_string(++version_));
    placed.set("/metadata/generation", 1);
    placed.set("/metadata/creationTimestamp", format_time(clock.now()));
    Decision decision = validate(placed, person, {}, dry_run);
    return {.object = std::move(placed), .decision = std::move(decision)};
  }

  Admitted dry_run(Value object, const Person& person = {}) { return admit(std::move(object), person, true); }

  Admitted create(Value object, const Person& person = {}) { return keep(admit(std::move(object), person)); }

  Admitted update(const Value& object, const Person& person = {}) {
    const Value old_object = stored.at(key_of(object));
    Value placed = mutate(object, person, old_object).object;
    placed.set("/metadata/generation", old_object["metadata"]["generation"].integer().value() +
                                           (placed["spec"] == old_object["spec"] ? 0 : 1));
    Decision decision = validate(placed, person, old_object);
    return keep({.object = std::move(placed), .decision = std::move(decision)});
  }

  // Past the webhooks, as a status or an object older than queuegate is.
  Value store(Value object) {
    object.set("/metadata/namespace", ns);
    object.set("/metadata/resourceVersion", std::to_string(++version_));
    if (!object["metadata"]["uid"].exists()) {
      object.set("/metadata/uid", "uid-" + std::to_string(version_));
      object.set("/metadata/generation", 1);
    }
    if (std::optional<WorkloadRecord> kept = record(object)) {
      ledger.observe(std::move(*kept));
    }
    return stored[key_of(object)] = object;
  }

  void finish(Value job) {
    job.set("/status/conditions/-", Value::object({{"type", "Complete"},
                                                   {"status", "True"},
                                                   {"lastTransitionTime", format_time(clock.now())}}));
    store(std::move(job));
  }

  void remove(const Value& object) {
    const std::string key = key_of(object);
    ledger.forget(key);
    stored.erase(key);
  }

  [[nodiscard]] std::optional<WorkloadRecord> record(JsonView object) const {
    const PolicyPtr policy = ledger.policy();
    return record_of(*policy, state, kind_of(*policy, object), object);
  }

  void set_policy(const std::string& text) { ledger.set_policy(policy_from(text)); }

  std::string ns = "team";
  ManualClock clock{parse_time("2027-01-10T00:00:00Z").value()};
  ClusterState state;
  Ledger ledger;
  std::map<std::string, Value> stored;

 private:
  [[nodiscard]] DecisionContext site(const Policy& policy) const {
    return {.policy = policy, .cluster = state, .ledger = ledger, .now = clock.now()};
  }
  static const Kind& kind_of(const Policy& policy, JsonView object) {
    return *policy.find_kind(group_of(object["apiVersion"].text()), object["kind"].text());
  }
  [[nodiscard]] std::string key_of(JsonView object) const {
    return WorkloadRecord::key_of(ledger_kind(kind_of(*ledger.policy(), object)),
                                  object["metadata"]["namespace"].text(), object["metadata"]["name"].text());
  }
  Admitted keep(Admitted admitted) {
    if (admitted.allowed()) {
      admitted.object = store(std::move(admitted.object));
    }
    return admitted;
  }

  int version_ = 0;
};

}  // namespace queuegate::test
