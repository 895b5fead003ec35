#include "queuegate/controller/usage/usage_loop.hpp"

#include <algorithm>
#include <thread>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/kube/client/api.hpp"

namespace queuegate::controller {
namespace {

// A reading takes time that grows with the running workloads, under the lock that reviews need.
constexpr Seconds reading_interval{1};
constexpr Seconds copy_retry_interval{10};
constexpr Seconds longest_last_save{2};
// The last save counts running work up to the end of the term, if the ledger was known to be synced so
// recently.
constexpr Seconds recently_synced{45};
// A shard keeps this many of its latest runs whole, and up to the second number while the history is behind.
constexpr std::size_t usual_latest_runs = 300;
constexpr std::size_t most_latest_runs = 5000;

}  // namespace

UsageLoop::UsageLoop(Engine& engine, kube::Client& client, const Clock& clock, const std::string& own_ns,
                     history::Writer* history)
    : engine_(engine), client_(client), clock_(clock), history_(history) {
  engine.metering().start();
  for (std::size_t index = 0; index < accounting::usage_shards; ++index) {
    shards_.emplace_back(client, clock, own_ns, index,
                         [this](const accounting::Run& run, bool is_new) { give(run, is_new); });
  }
}

void UsageLoop::give(const accounting::Run& run, bool is_new) {
  if (is_new) {
    ++stats_.runs;
    if (is_logged(Level::info)) {
      log_object(Level::info, accounting::run_log_message, accounting::to_json(run));
    }
  } else {
    want_copy(run.subject.ns);
  }
  if (history_ != nullptr) {
    history_->add(run);
  }
}

void UsageLoop::run(const std::stop_token& stop) {
  for (bool going = true; going; going = sleep_for(step_interval, stop)) {
    step(stop);
  }
  finish();
}

void UsageLoop::step(const std::stop_token& stop) {
  if (!engine_.can_grant()) {
    return;
  }
  if (!last_reading_ || clock_.steady() >= *last_reading_ + reading_interval) {
    read_meter();
  }
  for (UsageShard& shard : shards_) {
    if (shard.load_due().value_or(SteadyTime::max()) <= clock_.steady() && engine_.can_grant()) {
      attempt(load_errors_, stop, [&] {
        shard.load(stop);
        return true;
      });
    }
  }
  stats_.unreadable = static_cast<std::size_t>(std::ranges::count_if(shards_, &UsageShard::is_unreadable));
  // This is asked after the reads, because a successor may have written what they found.
  if (engine_.can_grant()) {
    write_totals(stop);
    write_copy(stop);
  }
}

void UsageLoop::read_meter() {
  MeterReading whole = engine_.metering().read();
  last_reading_ = clock_.steady();
  std::vector<MeterReading> parts(shards_.size(), {.time = whole.time});
  for (const auto list : {&MeterReading::ended, &MeterReading::open}) {
    for (MeteredRunPtr& run : whole.*list) {
      const std::size_t shard = accounting::shard_of_namespace(run->subject->ns);
      (parts[shard].*list).push_back(std::move(run));
    }
  }
  const TimeZone zone = engine_.policy()->settings.time_zone;
  for (std::size_t index = 0; index < shards_.size(); ++index) {
    shards_[index].take(std::move(parts[index]), zone);
  }
}

void UsageLoop::write_totals(const std::stop_token& stop) {
  const auto due = [](const UsageShard& shard) { return shard.save_due().value_or(SteadyTime::max()); };
  if (UsageShard& first = *std::ranges::min_element(shards_, {}, due); due(first) <= clock_.steady()) {
    save(first, stop);
    return;
  }
  for (UsageShard& shard : shards_) {
    if (attempt(archive_errors_, stop, [&] { return shard.keep_archives(stop); })) {
      return;
    }
  }
}

void UsageLoop::save(UsageShard& shard, const std::stop_token& stop) {
  const std::size_t waiting = history_ == nullptr ? 0 : history_->stats().waiting;
  attempt(save_errors_, stop, [&] {
    shard.save(std::min(usual_latest_runs + waiting, most_latest_runs), stop);
    return true;
  });
  for (const std::string& ns : shard.take_changed_namespaces()) {
    want_copy(ns);
  }
}

void UsageLoop::want_copy(const std::string& ns) {
  if (is_copy_due_.insert(ns).second) {
    copies_due_.push_back(ns);
  }
}

void UsageLoop::write_copy(const std::stop_token& stop) {
  if (copies_due_.empty() || clock_.steady() < next_copy_try_) {
    return;
  }
  const std::string ns = std::move(copies_due_.front());
  copies_due_.pop_front();
  is_copy_due_.erase(ns);
  try {
    const auto copy = shards_[accounting::shard_of_namespace(ns)].copy_for(ns, stop);
    if (!copy) {
      return;
    }
    const kube::Response response =
        client_.patch(kube::path_of(accounting::usage_copy_resource(), ns, accounting::usage_copy_name) +
                          "?fieldManager=queuegate&force=true",
                      accounting::write_copy(*copy), kube::apply_patch_type, stop);
    const bool namespace_is_gone =
        response.namespace_is_terminating() || response.json().at("/details/kind").text() == "namespaces";
    if (!response.ok() && !namespace_is_gone) {
      throw Failure(response.problem());
    }
    copy_errors_.clear();
  } catch (const Failure& failure) {
    want_copy(ns);
    next_copy_try_ = clock_.steady() + copy_retry_interval;
    if (!stop.stop_requested()) {
      copy_errors_.report(failure.what(), "apply the chart's crds/ and its RBAC");
    }
  }
}

// A successor that has read a ConfigMap before this write reads it again, since its own write then fails.
void UsageLoop::finish() {
  if (last_reading_ && clock_.steady() < *last_reading_ + recently_synced) {
    const std::stop_source too_late;
    const std::jthread timer([source = too_late](const std::stop_token& stop) mutable {
      if (sleep_for(longest_last_save, stop)) {
        source.request_stop();
      }
    });
    read_meter();
    for (UsageShard& shard : shards_) {
      if (shard.save_due() && !too_late.stop_requested()) {
        save(shard, too_late.get_token());
      }
    }
  }
  std::ranges::for_each(shards_, &UsageShard::end_term);
  last_reading_.reset();
  stats_.unreadable = 0;
}

bool UsageLoop::attempt(RepeatedErrorLog& errors, const std::stop_token& stop,
                        const std::function<bool()>& requests) {
  try {
    const bool has_asked = requests();
    if (has_asked) {
      errors.clear();
    }
    return has_asked;
  } catch (const Failure& failure) {
    if (!stop.stop_requested()) {
      ++stats_.failures;
      errors.report(failure.what());
    }
    return true;
  }
}

}  // namespace queuegate::controller
