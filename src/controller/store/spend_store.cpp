#include "queuegate/controller/store/spend_store.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/ledger/spend/checkpoint.hpp"

namespace queuegate::controller {
namespace {

// Under the promised minute, to leave time for the writes.
constexpr Seconds full_write_interval{55};
constexpr Seconds repair_check_interval{2};
constexpr Seconds rest_after_failure{1};

// Whether the earlier checkpoint, run on at its own rates, gives the later one.
bool foretells(const SpendCheckpoint& earlier, const SpendCheckpoint& later) {
  const auto elapsed = std::chrono::floor<Seconds>(later.time - earlier.time);
  return std::ranges::equal(earlier.balances, later.balances,
                            [&](SpendBalance balance, const SpendBalance& actual) {
                              for (WindowSpend& window : balance.windows) {
                                window.spent = window.spent + balance.rate.over(elapsed);
                              }
                              return balance == actual;
                            });
}

}  // namespace

SpendStore::SpendStore(kube::Client& client, const Clock& clock, Ledger& ledger, const std::string& ns,
                       std::function<bool()> may_write, SpendStats& stats)
    : clock_(clock), ledger_(ledger), may_write_(std::move(may_write)), stats_(stats) {
  for (std::size_t index = 0; index < checkpoint_shards; ++index) {
    shards_.push_back({.map = ConfigMap(client, ns, checkpoint_name(index))});
  }
}

bool SpendStore::load(const std::stop_token& stop) {
  return std::ranges::all_of(shards_, [&](Shard& shard) { return read(shard, stop); });
}

void SpendStore::restore() {
  std::vector<SpendCheckpoint> checkpoints;
  std::ranges::transform(shards_, std::back_inserter(checkpoints), &Shard::stored);
  ledger_.restore_spend(checkpoints);
  publish_problems();
}

void SpendStore::keep(const std::stop_token& stop) {
  const SteadyTime now = clock_.steady();
  if (now < resting_until_ || !may_write_()) {
    return;
  }
  if (now >= next_repair_check_) {
    next_repair_check_ = now + repair_check_interval;
    take_in_repairs(stop);
  }
  const bool all = now >= next_full_write_;
  const std::uint64_t revision = ledger_.spend_revision();
  if (!all && revision == written_revision_) {
    return;
  }
  if (write(all, stop)) {
    written_revision_ = revision;
    next_full_write_ = all ? now + full_write_interval : next_full_write_;
  } else {
    resting_until_ = clock_.steady() + rest_after_failure;
  }
}

void SpendStore::flush(const std::stop_token& stop) { write(true, stop); }

bool SpendStore::read(Shard& shard, const std::stop_token& stop) {
  const kube::Response response = shard.map.read(stop);
  ReadCheckpoint found;
  if (response.ok()) {
    found = read_checkpoint(response.json());
  } else if (response.status == kube::http_status::forbidden) {
    found.problem = fmt::format("queuegate is not allowed to read the ConfigMap {}", shard.map.name());
  } else if (response.status != kube::http_status::not_found) {
    if (!stop.stop_requested()) {
      errors_.report(response.problem());
    }
    return false;
  }
  if (!found.problem.empty() && found.problem != shard.problem) {
    log(Level::error,
        "a checkpoint of spend cannot be read, so its accounts admit nothing; it is left as it is",
        {{"cause", found.problem},
         {"fix", response.ok() ? "restore it, run the version that wrote it, or delete it to forget its spend"
                               : "give queuegate's account get, create and update on configmaps"}});
  }
  shard.stored = found.checkpoint.value_or(SpendCheckpoint{});
  shard.problem = std::move(found.problem);
  shard.in_doubt = false;
  return true;
}

bool SpendStore::write(bool all, const std::stop_token& stop) {
  bool complete = true;
  for (Shard& shard : shards_) {
    if (shard.in_doubt) {
      if (!read(shard, stop)) {
        return false;
      }
      publish_problems();
    }
  }
  std::vector<SpendCheckpoint> present = split_checkpoint(ledger_.spend());
  for (std::size_t index = 0; index < shards_.size(); ++index) {
    Shard& shard = shards_[index];
    const bool due = (all && !present[index].balances.empty()) || !foretells(shard.stored, present[index]);
    if (!due || !shard.problem.empty()) {
      continue;
    }
    // Asked after the reads: a successor may have written what they found.
    if (!may_write_()) {
      return false;
    }
    const kube::Response response = shard.map.write(write_checkpoint(index, present[index]), stop);
    if (response.ok()) {
      shard.stored = std::move(present[index]);
      continue;
    }
    shard.in_doubt = true;
    complete = false;
    if (!stop.stop_requested()) {
      ++stats_.write_failures;
      errors_.report(response.problem());
    }
    if (response.fault != kube::Fault::none) {
      return false;
    }
  }
  if (complete) {
    errors_.clear();
  }
  return complete;
}

void SpendStore::take_in_repairs(const std::stop_token& stop) {
  for (std::size_t index = 0; index < shards_.size(); ++index) {
    Shard& shard = shards_[index];
    if (shard.problem.empty() || !read(shard, stop) || !shard.problem.empty()) {
      continue;
    }
    if (shard.map.exists()) {
      std::vector<SpendCheckpoint> checkpoints = split_checkpoint(ledger_.spend());
      checkpoints[index] = shard.stored;
      ledger_.restore_spend(checkpoints);
    }
    log(Level::info, "the accounts of a checkpoint of spend admit again", {{"name", shard.map.name()}});
    written_revision_.reset();
    publish_problems();
  }
}

void SpendStore::publish_problems() {
  Strings problems;
  std::ranges::transform(shards_, std::back_inserter(problems), &Shard::problem);
  stats_.unreadable = problems.size() - static_cast<std::size_t>(std::ranges::count(problems, ""));
  ledger_.set_unknown_spend([problems](const std::string& account) { return problems[shard_of(account)]; });
}

}  // namespace queuegate::controller
