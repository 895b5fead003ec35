#include "queuegate/accounting/recorder.hpp"

#include <algorithm>

namespace queuegate::accounting {
namespace {

// A synced ledger has seen every run that began or ended longer ago than this.
constexpr std::chrono::minutes longest_lag{5};
// How far two replicas may disagree on the start of one run.
constexpr Seconds start_tolerance{10};
// A late correction of a run's end still reaches its day for this long after midnight.
constexpr std::chrono::hours day_closing_delay{1};

}  // namespace

std::optional<Run> Recorder::count_ended(const MeteredRun& metered, const TimeZone& zone) {
  zone_ = zone;
  if (follow(metered, metered.end.value_or(metered.start)) == nullptr) {
    return std::nullopt;
  }
  return close(metered.subject->uid, metered.outcome);
}

std::vector<Run> Recorder::count_open(std::span<const MeteredRunPtr> open, Time now, const TimeZone& zone) {
  zone_ = zone;
  for (const MeteredRunPtr& metered : open) {
    if (OpenRun* counted = follow(*metered, now)) {
      counted->is_metered = true;
    }
  }
  Strings gone;
  for (auto& [uid, run] : recent_.open) {
    if (!std::exchange(run.is_metered, false)) {
      gone.emplace_back(uid);
    }
  }
  for (const std::string& uid : gone) {
    replaced_.push_back(close_unseen(uid, now));
  }
  recent_.time = now;
  recent_.time_zone = zone.name();
  recent_.first_open_day = std::max(recent_.first_open_day, zone.date_of(now - day_closing_delay));
  recent_.known_since = std::max(recent_.known_since, now - longest_lag);
  // Another replica may place an end a little later.
  std::erase_if(recent_.ends,
                [this](const auto& end) { return end.second.time + start_tolerance < recent_.known_since; });
  return std::exchange(replaced_, {});
}

bool Recorder::has_day_to_close(Time now, const TimeZone& zone) const {
  const auto first_open = recent_.days.lower_bound({recent_.first_open_day});
  return first_open != recent_.days.end() && first_open->first.start < zone.date_of(now - day_closing_delay);
}

std::optional<Period> Recorder::closed_day() const {
  const auto first = recent_.days.begin();
  return first != recent_.days.end() && first->first.start < recent_.first_open_day
             ? std::optional(first->first)
             : std::nullopt;
}

void Recorder::keep_latest(std::size_t count) {
  while (recent_.latest.size() > count) {
    recent_.latest.pop_front();
  }
}

// Counts the run as far as the ledger knows it. Null if the whole run had been counted before.
OpenRun* Recorder::follow(const MeteredRun& metered, Time now) {
  const auto known = recent_.open.find(metered.subject->uid);
  OpenRun* open = known == recent_.open.end() ? nullptr : &known->second;
  if (open != nullptr && open->serial != metered.serial) {
    // The run was stored by an earlier leader, which may have known an earlier or a later run of the
    // workload.
    const Time started = open->started;
    const auto counted = recent_.ends.find(metered.subject->uid);
    const bool was_counted = counted != recent_.ends.end() && metered.end == counted->second.time;
    if (metered.end && *metered.end <= started && (metered.start < started || was_counted)) {
      return nullptr;
    }
    if (metered.start_is_reported && metered.start > started + start_tolerance) {
      replaced_.push_back(close_unseen(metered.subject->uid, metered.start));
      open = nullptr;
    } else {
      // An earlier start is not taken: a pod that has lost its owner reports the start of its owner's time.
      const bool is_correction = metered.start_is_reported && metered.start >= started;
      open->serial = metered.serial;
      open->metered_start = is_correction ? started : metered.start;
    }
  }
  if (open = open == nullptr ? begin(metered) : open; open == nullptr) {
    return nullptr;
  }
  move_start(*open, metered);
  const Time until = std::max(open->started, metered.end.value_or(std::max(now, open->counted_until)));
  count_parts(*open, metered, std::exchange(open->counted_until, until), until);
  open->set_size(metered.parts.back().size);
  open->wall_time = metered.wall_time;
  for (const RunPart& part : metered.parts) {
    open->pods = std::max(open->pods, part.size->pods);
    open->resources.raise_to(part.size->resources);
  }
  return open;
}

// The time before the end of the workload's previous run has been counted for that run.
Time Recorder::start_of(const MeteredRun& metered) const {
  const auto end = recent_.ends.find(metered.subject->uid);
  return end == recent_.ends.end() ? metered.start : std::max(metered.start, end->second.time);
}

OpenRun* Recorder::begin(const MeteredRun& metered) {
  if (const auto end = recent_.ends.find(metered.subject->uid); end != recent_.ends.end()) {
    const auto [time, is_own] = end->second;
    const bool may_be_known = !is_own || metered.was_found;
    if (may_be_known && metered.end && (metered.start < time || *metered.end <= time)) {
      return nullptr;
    }
  }
  if (metered.end && *metered.end < recent_.known_since) {
    return nullptr;
  }
  const Time start = start_of(metered);
  OpenRun& open = add_open_run(recent_.open, OpenRun(metered.subject, metered.parts.back().size));
  open.started = open.counted_until = start;
  open.serial = metered.serial;
  open.metered_start = metered.start;
  open.new_from = recent_.known_since;
  if (start >= open.new_from) {
    add_total(open.subject(), start, {.runs = 1});
  }
  return &open;
}

// The ledger takes a run to start when it sees the workload running, until the workload reports its start.
void Recorder::move_start(OpenRun& open, const MeteredRun& metered) {
  // The run's start may be the one that an earlier leader assumed, which was not at quite the same time.
  const Time assumed = std::exchange(open.metered_start, metered.start);
  if (assumed == metered.start || std::chrono::abs(assumed - open.started) > start_tolerance) {
    return;
  }
  const Time before = open.started;
  const Time start = start_of(metered);
  if (before >= open.new_from) {
    add_total(open.subject(), before, {.runs = -1});
    add_total(open.subject(), start, {.runs = 1});
  }
  count_parts(open, metered, std::min(start, open.counted_until), before);
  open.started = start;
  open.counted_until = std::max(open.counted_until, open.started);
}

void Recorder::count_parts(OpenRun& open, const MeteredRun& metered, Time from, Time until) {
  const std::vector<RunPart>& parts = metered.parts;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const Time first = index == 0 ? Time::min() : parts[index].from;
    const Time last = index + 1 == parts.size() ? Time::max() : std::max(first, parts[index + 1].from);
    count(open, parts[index].size, std::clamp(from, first, last), std::clamp(until, first, last));
  }
}

void Recorder::count(OpenRun& open, const RunSizePtr& size, Time from, Time until) {
  if (from == until) {
    return;
  }
  open.set_size(size);
  open.add_time(std::chrono::floor<Seconds>(until - from));
  const int sign = from < until ? 1 : -1;
  const Time last = std::max(from, until);
  for (Time first = std::max(std::min(from, until), open.new_from); first < last;) {
    const Time midnight = zone_.at(zone_.date_of(first) + std::chrono::days{1});
    const Time end = midnight > first ? std::min(last, midnight) : last;
    add_total(open.subject(), first,
              {.usage = Usage::of(*size, sign * std::chrono::floor<Seconds>(end - first))});
    first = end;
  }
}

void Recorder::add_total(const RunSubject& subject, Time time, const Total& total) {
  const Date day = std::max(zone_.date_of(time), recent_.first_open_day);
  recent_.days[{day}].add(subject.ns, UsageKey::of(subject), total);
  changed_.insert(subject.ns);
}

Run Recorder::close(const std::string& uid, RunOutcome outcome) {
  Run run = recent_.open.extract(uid).mapped().run();
  run.outcome = outcome;
  recent_.ends[run.subject.uid] = {.time = run.ended, .is_own = true};
  return recent_.latest.emplace_back(std::move(run));
}

// No replica saw the run end, so it is taken to have lasted as long as it can have.
Run Recorder::close_unseen(const std::string& uid, Time latest_end) {
  OpenRun& open = recent_.open.at(uid);
  const Time deadline = open.started + std::min(open.wall_time.value_or(longest_span), longest_span);
  const Time end = std::min(latest_end, std::max(deadline, open.counted_until));
  count(open, open.size(), std::exchange(open.counted_until, end), end);
  return close(uid, RunOutcome::unknown);
}

}  // namespace queuegate::accounting
