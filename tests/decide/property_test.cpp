#include <nlohmann/json.hpp>
#include <random>
#include "decide/rows.hpp"

#include "queuegate/workload/hold.hpp"

namespace queuegate::test {

namespace {

std::string busy_site() {
  return gpu_flavors() + document("Flavor", "milan", "{nodeLabels: {cpu: milan}, exclusive: true}") +
         document("Settings", "site", "{defaultQueue: main}") +
         main_queue("{routeTo: [short, line], defaults: {wallTime: 10m}}") +
         document("Queue", "short",
                  "{flavors: [cpu, a100, h100], require: {wallTime: {max: 1h}}, limits: [{max: "
                  "{nvidia.com/gpu: 9, jobs: 7}},"
                  " {flavor: a100, max: {nvidia.com/gpu: 4}}, {per: label, label: team, max: {pods: 6}}]}") +
         document("Queue", "line",
                  "{flavors: [a100, milan], limits: [{per: user, max: {cpu: 6}, whenExceeded: wait}]}") +
         document("Rule", "a",
                  "{defaults: {perContainer: {memory: 1.5Gi}}, cap: {wallTime: 2h, perContainer: {cpu: 3}}, "
                  "set: {podLabels: {a/b: '${user}'}}}") +
         document("Rule", "b", "{when: {wallTime: {exists: false}}, limits: [{per: user, max: {jobs: 3}}]}");
}

class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  int below(std::size_t bound) { return static_cast<int>(engine_() % bound); }
  bool one_in(int odds) { return below(odds) == 0; }
  std::string pick(const Strings& texts) { return texts.at(below(texts.size())); }
  Person person() { return {.user = pick({"alice", "bob", "c@example.org"})}; }

  Value manifest() {
    const bool is_pod = one_in(4);
    Builder made = (is_pod ? Builder::pod() : job().parallelism(below(4)))
                       .name("w" + std::to_string(below(30)))
                       .cpu(below(5));
    made = one_in(3) ? made.no_queue() : made.queue(pick({"main", "short", "line"}));
    made = one_in(2) ? made : made.gpus(below(3));
    made = one_in(2) ? made : made.wall_time(1 + below(10000));
    made = one_in(2) ? made : made.label("team", pick({"x", "y"}));
    made = one_in(4) ? made.selector(pick({"gpu", "cpu", "disk"}), pick({"h100", "milan"})) : made;
    made = one_in(4)
               ? made.term("{key: zone, operator: Exists}").term("{key: gpu, operator: In, values: [a100]}")
               : made;
    made = one_in(4) ? made.in_pod("/spec/tolerations/-", yaml("{key: gpu, operator: Exists}")) : made;
    made = one_in(6) ? made.annotation(stamp::all.at(below(stamp::all.size())), pick({"short", "[]", "a100"}))
                     : made;
    return !is_pod && one_in(6) ? made.suspended() : made;
  }

  Value edit(Value object) {
    const bool is_job = object["kind"].text() == "Job";
    switch (below(is_job ? 6 : 2)) {
      case 0: object.set("/metadata/labels/team", pick({"x", "y"})); break;
      case 1: object.set("/spec/activeDeadlineSeconds", 1 + below(10000)); break;
      case 2: object.set("/spec/suspend", one_in(2)); break;
      case 3: object.set(label_pointer("", queue_label), pick({"main", "short", "line"})); break;
      default: object.set("/spec/parallelism", below(5));
    }
    return object;
  }

 private:
  std::mt19937 engine_;
};

std::map<std::string, std::string> totals_of(const Ledger& ledger) {
  std::map<std::string, std::string> totals;
  for (const auto& [name, account] : ledger.snapshot().accounts) {
    for (const auto& [resource, used] : account.used) {
      CHECK(used <= account.charge.max.get(resource));
      if (!used.is_zero()) {
        totals[name + " " + resource.str()] = used.str();
      }
    }
  }
  return totals;
}

// Straight from the stored objects, with none of the ledger's bookkeeping.
std::map<std::string, std::string> recount(const ToyCluster& cluster) {
  const PolicyPtr policy = cluster.engine.policy();
  std::map<std::string, Quantity> sums;
  for (const auto& [key, object] : cluster.stored) {
    const WorkloadRecord record = cluster.record(object).value();
    for (const Charge& charge :
         record.is_finished() ? std::vector<Charge>() : charges_of(*policy, record).limits) {
      for (const auto& [resource, amount] :
           charge.waits() && !record.is_released() ? Resources() : charge.amount) {
        Quantity& sum = sums[charge.account + " " + resource.str()];
        sum = sum + amount;
      }
    }
  }
  std::map<std::string, std::string> totals;
  for (const auto& [name, sum] : sums) {
    if (!sum.is_zero()) {
      totals[name] = sum.str();
    }
  }
  return totals;
}

void take_a_step(ToyCluster& cluster, Dice& dice) {
  Value manifest = dice.manifest();
  const std::string key =
      WorkloadRecord::key_of(manifest["kind"].text(), cluster.ns, manifest["metadata"]["name"].text());
  if (!cluster.stored.contains(key)) {
    cluster.create(manifest, dice.person());
    return;
  }
  Value object = cluster.stored.at(key);
  const WorkloadRecord record = cluster.record(object).value();
  if (record.is_finished() || dice.one_in(5)) {
    cluster.remove(object);
  } else if (record.kind == "Job" && dice.one_in(6)) {
    cluster.finish(object);
  } else if (dice.one_in(2) && record.held_since) {
    for (const Admitted& released : cluster.release_all()) {
      CHECK(released.allowed());
    }
  } else {
    cluster.update(dice.edit(object), dice.person());
  }
}

}  // namespace

TEST_CASE("every patch applies, mutating twice changes nothing, and both phases agree") {
  ToyCluster cluster(busy_site());
  Dice dice(1);
  int allowed = 0;
  for (int round = 0; round < 400; ++round) {
    take_a_step(cluster, dice);
    Value manifest = dice.manifest();
    apply_server_defaults(manifest);
    const Person person = dice.person();
    INFO(manifest.dump());
    const Mutation placed = cluster.mutate(manifest, person);
    const Value patch = json_patch(manifest, placed.object);
    REQUIRE(nlohmann::json::parse(manifest.dump()).patch(nlohmann::json::parse(patch.dump())).dump() ==
            placed.object.dump());
    REQUIRE(cluster.mutate(placed.object, person).object.dump() == placed.object.dump());
    const Decision judged = cluster.validate(placed.object, person, {}, true);
    REQUIRE(describe(judged.findings) == describe(placed.decision.findings));
    allowed += judged.verdict == Verdict::deny ? 0 : 1;
  }
  CHECK(allowed > 100);
}

TEST_CASE("after any sequence of requests the ledger equals a recount, and no limit was passed") {
  for (unsigned seed = 1; seed <= 3; ++seed) {
    ToyCluster cluster(busy_site());
    Dice dice(seed);
    for (int step = 0; step < 400; ++step) {
      CAPTURE(seed, step);
      take_a_step(cluster, dice);
      // This cluster makes no pods, so the charge for unseen pods has to run out.
      cluster.clock.advance(pod_watch_lag);
      if (dice.one_in(50)) {
        cluster.set_policy(busy_site());
      }
      REQUIRE(totals_of(cluster.engine.ledger()) == recount(cluster));
    }
    CHECK(recount(cluster).size() > 4);
  }
}

}  // namespace queuegate::test
