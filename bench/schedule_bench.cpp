// Times one scheduling pass over a full cluster with a long line. For each size it prints two JSON lines:
// with a plain policy, and with fair share and Reservations.
#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <exception>
#include <random>

#include "queuegate/policy/load/load.hpp"
#include "queuegate/schedule/nodes/node_cache.hpp"
#include "queuegate/schedule/schedule.hpp"
#include "queuegate/workload/pod_request.hpp"

namespace queuegate {
namespace {

constexpr int held_per_node = 10;
constexpr int running_per_node = 8;
constexpr int pools = 10;
constexpr int reservations = 20;
constexpr int passes = 9;

constexpr std::string_view policy_text = R"(
apiVersion: queuegate.io/v1
kind: Queue
metadata: {name: main}
spec:
  waitForNodes: true
  reserveAfter: 10m
  limits: [{per: user, max: {cpu: 100000}, whenExceeded: wait}, {per: user, name: user-1*, max: {cpu: 20}, whenExceeded: wait}]
)";

// Fair share, and Reservations of each sort that begin while the held Jobs would run.
std::string fair_share_and_reservations(Time now) {
  constexpr std::string_view head = "---\napiVersion: queuegate.io/v1\nkind: ";
  std::string text = fmt::format("{}Settings\nspec: {{fairShare: {{by: [namespace, user]}}}}\n", head);
  for (int index = 0; index < reservations; ++index) {
    const Time start = now + std::chrono::hours{4 + (2 * index)};
    const std::string when = index % 4 == 3 ? fmt::format("every: 'Thu {:02}:00'", index)
                                            : fmt::format("start: '{}'", format_time(start));
    text += fmt::format(
        "{}Reservation\nmetadata: {{name: r{}}}\nspec: {{{}, duration: 1h, nodeSelector: {{pool: "
        "'{}'}}{}}}\n",
        head, index, when, index % pools,
        index % 2 == 1 ? ", resources: {cpu: 64}, for: {users: [user-7]}" : "");
  }
  return text;
}

// Every node is nearly full. The held Jobs differ in size, pool, user and wall time, and all are overdue.
class BusyCluster {
 public:
  BusyCluster(int nodes, bool is_fair)
      : users_(is_fair ? 1000 : 200),
        ledger_(load_policy(read_documents(std::string(policy_text) +
                                               (is_fair ? fair_share_and_reservations(clock_.now()) : ""),
                                           "policy.yaml"))
                    .policy,
                clock_) {
    for (int node = 0; node < nodes; ++node) {
      add_node(node);
    }
    for (int job = 0; job < nodes * held_per_node; ++job) {
      WorkloadRecord record = next_job(job % pools, between(1, 20), between(1, 200));
      record.pods.edit().front().count = between(1, 10) == 1 ? between(2, 8) : 1;
      record.state = WorkloadState::held;
      record.held_since = record.created;
      ledger_.observe(std::move(record));
    }
  }

  void measure() {
    using Milliseconds = std::chrono::duration<double, std::milli>;
    std::vector<Milliseconds> whole;
    std::vector<Milliseconds> locked;
    schedule::Plan plan;
    for (int pass = 0; pass < passes; ++pass) {
      const SteadyTime began = system_clock().steady();
      const LedgerSnapshot snapshot = ledger_.snapshot();
      locked.emplace_back(system_clock().steady() - began);
      plan = schedule::plan_releases(snapshot, nodes_.table(ledger_), plan);
      whole.emplace_back(system_clock().steady() - began);
    }
    const SteadyTime began = system_clock().steady();
    std::ignore = schedule::plan_with_places(ledger_.snapshot(), nodes_.table(ledger_), plan, {});
    std::ignore = schedule::estimate_starts(ledger_.snapshot(), nodes_.table(ledger_), plan, {});
    const Milliseconds forecast = system_clock().steady() - began;
    std::ranges::sort(whole);
    std::ranges::sort(locked);
    const Value totals = Value::object({{"held", ledger_.counts().held},
                                        {"released", plan.releases.size()},
                                        {"kept_nodes", plan.nodes.reserved.size()},
                                        {"pass_ms", Value::real(whole[passes / 2].count())},
                                        {"forecast_ms", Value::real(forecast.count())},
                                        {"ledger_locked_ms", Value::real(locked[passes / 2].count())}});
    fmt::print("{}\n", totals.dump());
  }

 private:
  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

  WorkloadRecord next_job(int pool, int cpus, int gibibytes) {
    const std::string name = fmt::format("job-{}", ++jobs_);
    const PodSetRecord pods{.count = 1,
                            .per_pod = {{"cpu", Quantity::whole(cpus)},
                                        {"memory", Quantity::whole(std::int64_t{gibibytes} << 30)}},
                            .demands = std::make_shared<const NodeDemands>(
                                NodeDemands{.selector = {{"pool", std::to_string(pool)}}})};
    return {.kind = "Job",
            .ns = "team",
            .name = name,
            .uid = name,
            .queue = "main",
            .user = fmt::format("user-{}", between(1, users_)),
            .pods = {pods},
            .wall_time = std::chrono::minutes{between(10, 1000)},
            .created = clock_.now() - std::chrono::hours{1} - Seconds{between(0, 3600)}};
  }

  void add_node(int index) {
    const std::string name = fmt::format("node-{}", index);
    Value node = Value::object();
    node.set("/metadata/name", name);
    node.set("/metadata/labels/pool", std::to_string(index % pools));
    node.set("/status/allocatable", Value::object({{"cpu", "64"}, {"memory", "512Gi"}, {"pods", "110"}}));
    nodes_.observe("Node", node);
    for (int job = 0; job < running_per_node; ++job) {
      WorkloadRecord record = next_job(index % pools, between(7, 8), between(56, 64));
      record.state = WorkloadState::running;
      record.started = clock_.now();
      Value container = Value::object();
      container.set("/resources/requests", resources_to_json(record.pods.front().per_pod));
      const Value owner = Value::object({{"kind", "Job"}, {"uid", record.uid}, {"controller", true}});
      nodes_.observe(
          "Pod",
          Value::object(
              {{"metadata",
                Value::object({{"name", record.name}, {"ownerReferences", Value::array({owner})}})},
               {"spec", Value::object({{"nodeName", name}, {"containers", Value::array({container})}})}}));
      ledger_.observe(std::move(record));
    }
  }

  int users_;
  ManualClock clock_{system_clock().now()};
  Ledger ledger_;
  schedule::NodeCache nodes_;
  // NOLINTNEXTLINE(bugprone-random-generator-seed): the same cluster in every run.
  std::mt19937 random_{1};
  int jobs_ = 0;
};

}  // namespace
}  // namespace queuegate

// The arguments are numbers of nodes.
int main(int count, char** arguments) {
  try {
    for (const std::string& nodes : queuegate::Strings(arguments + 1, arguments + count)) {
      for (const bool is_fair : {false, true}) {
        queuegate::BusyCluster(std::stoi(nodes), is_fair).measure();
      }
    }
  } catch (const std::exception& error) {
    std::ignore = std::fputs(error.what(), stderr);
    return 2;
  }
  return 0;
}
