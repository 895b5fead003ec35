#include "queuegate/offline/offline_cluster.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queuegate/decide/record_of.hpp"
#include "queuegate/ledger/spend/checkpoint.hpp"
#include "queuegate/policy/kueue/api.hpp"
#include "queuegate/schedule/schedule.hpp"

namespace queuegate::offline {
namespace {

void take_back(SpendCheckpoint& spend, const Bill& bill, Time since) {
  const auto record = std::ranges::find_if(spend.balances, [&bill](const SpendBalance& each) {
    return each.budget == bill.budget->name && each.subject == bill.subject;
  });
  if (record == spend.balances.end()) {
    return;
  }
  for (WindowSpend& window : record->windows) {
    const auto ran = std::chrono::ceil<Seconds>(spend.time - std::max(since, window.period_start));
    window.spent = std::max(Money(), window.spent - bill.rate.over(std::max(ran, Seconds{0})));
  }
}

}  // namespace

Documents with_kueue_objects(const Documents& policy, const std::vector<Document>& state) {
  Documents all;
  std::ranges::copy_if(state, std::back_inserter(all.documents), [](const Document& document) {
    return std::ranges::any_of(kueue_policy_resources(), [&](const ApiResource& api) {
      return api.kind == document.object["kind"].text() &&
             api.group == group_of(document.object["apiVersion"].text());
    });
  });
  append(all, policy);
  return all;
}

OfflineCluster::OfflineCluster(PolicyPtr policy, const std::vector<Document>& objects, Time now)
    : policy_(std::move(policy)), clock_(now), ledger_(policy_, clock_) {
  for (const Document& document : objects) {
    cluster_.observe(document.object["kind"].text(), document.object);
    nodes_.observe(document.object["kind"].text(), document.object);
  }
  // Only now, because what a workload is charged depends on the other objects.
  for (const Document& document : objects) {
    if (std::optional<WorkloadRecord> record = record_in(document)) {
      name_if_nameless(*record);
      ledger_.observe(std::move(*record));
    }
  }
  restore_spend(objects);
  judges_nodes_ = nodes_.has_nodes() && schedule::needs_nodes(*policy_);
  plan_nodes();
}

Result OfflineCluster::check(const Submitter& submitter, const Document& document) const {
  const DecisionContext site{.policy = *policy_, .cluster = cluster_, .ledger = ledger_, .now = clock_.now()};
  return check_document(site, submitter, document, [this](Decision& decision) {
    if (judges_nodes_) {
      nodes_.warn_of_wait(*policy_, node_plan_, clock_.now(), decision);
    }
  });
}

void OfflineCluster::charge(const Result& result) {
  if (!result.charge_request || result.verdict == Verdict::deny) {
    return;
  }
  WorkloadRecord record = result.charge_request->record;
  name_if_nameless(record);
  // It joined a line that has room, so it would be released at once.
  if (result.verdict == Verdict::allow && record.held_since) {
    record.held_since.reset();
    record.released = true;
  }
  ledger_.observe(std::move(record));
  plan_nodes();
}

void OfflineCluster::refund(const std::vector<Document>& workloads) {
  SpendCheckpoint spend = ledger_.spend();
  if (spend.balances.empty()) {
    return;
  }
  for (const Document& document : workloads) {
    const std::optional<WorkloadRecord> record = record_in(document);
    if (const auto bill = record && record->running ? charges_of(*policy_, *record).bill : std::nullopt) {
      take_back(spend, *bill, record->started.value_or(record->created));
    }
  }
  ledger_.restore_spend({spend});
}

std::optional<WorkloadRecord> OfflineCluster::record_in(const Document& document) const {
  const JsonView object = document.object;
  const Kind* kind = policy_->find_kind(group_of(object["apiVersion"].text()), object["kind"].text());
  return kind == nullptr ? std::nullopt : record_of(*policy_, cluster_, *kind, object);
}

void OfflineCluster::restore_spend(const std::vector<Document>& objects) {
  std::vector<SpendCheckpoint> checkpoints;
  for (const Document& document : objects) {
    if (document.object["kind"].text() != "ConfigMap" || !checkpoint_shard(document.object)) {
      continue;
    }
    ReadCheckpoint read = read_checkpoint(document.object);
    if (!read.checkpoint) {
      throw Failure(Problem{document.start, read.problem}.str());
    }
    checkpoints.push_back(std::move(*read.checkpoint));
  }
  ledger_.restore_spend(checkpoints);
}

// No real name or uid has a #.
void OfflineCluster::name_if_nameless(WorkloadRecord& record) {
  const std::string made_up = fmt::format("#{}", ++names_made_);
  record.name = record.name.empty() ? made_up : record.name;
  record.uid = record.uid.empty() ? made_up : record.uid;
}

void OfflineCluster::plan_nodes() {
  if (judges_nodes_) {
    node_plan_ = schedule::plan_releases(ledger_.snapshot(), nodes_.table(ledger_), node_plan_).nodes;
  }
}

}  // namespace queuegate::offline
