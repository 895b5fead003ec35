#include "queuegate/workload/progress.hpp"

#include <algorithm>

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/base/text/lower_case.hpp"
#include "queuegate/workload/stamps.hpp"
#include "stages.hpp"

namespace queuegate {
namespace {

std::optional<Time> time_at(JsonView node) {
  return node.is_string() ? parse_time(node.text()) : std::nullopt;
}

// A WorkloadKind lists the conditions and states that end a workload, but not which of them are a success.
bool means_failure(std::string_view ending) {
  static const Strings failures{"*fail*", "*error*", "terminated", "aborted", "cancel*"};
  return any_glob_matches(failures, lower_case(ending));
}

void read_conditions(const Kind& kind, JsonView status, Progress& progress) {
  for (const JsonView condition : status["conditions"].items()) {
    const std::string_view type = condition["type"].text();
    const bool is_true = condition["status"].text() == "True";
    if (is_true && contains(kind.finished_conditions, type)) {
      progress.finished = true;
      progress.failed = means_failure(type);
      progress.ended = time_at(condition["lastTransitionTime"]);
    } else if (type == "Suspended" && is_true) {
      progress.ended = std::max(progress.ended, time_at(condition["lastTransitionTime"]));
    } else if (type == "Suspended") {
      progress.ever_started = true;
      progress.started = std::max(progress.started, time_at(condition["lastTransitionTime"]));
    }
  }
}

std::optional<Time> last_container_end(JsonView status) {
  std::optional<Time> last;
  for (const JsonView container : status["containerStatuses"].items()) {
    last = std::max(last, time_at(container["state"]["terminated"]["finishedAt"]));
  }
  return last;
}

// A longer time is as good as no end, and sums and products of such times would overflow.
Seconds bounded(Seconds time) { return std::min(time, longest_span); }

// The longest chain of stages. `deadlines` has the wall time of each stage.
Seconds longest_chain(const Kind& kind, JsonView object, std::vector<Seconds> deadlines) {
  for (const PodSetPath& path : kind.pod_sets) {
    const auto predecessors = path.depends_on.empty()
                                  ? std::vector<std::vector<std::size_t>>()
                                  : predecessors_of(path, object, expand_pointer(object, path.each));
    for (std::size_t stage = 0; predecessors.size() == deadlines.size() && stage < deadlines.size();
         ++stage) {
      Seconds start{0};
      for (const std::size_t earlier : predecessors[stage]) {
        start = std::max(start, deadlines[earlier]);
      }
      deadlines[stage] = bounded(start) + bounded(deadlines[stage]);
    }
  }
  return std::max(Seconds{0}, std::ranges::max(deadlines));
}

std::optional<Seconds> own_deadline(const Kind& kind, JsonView object) {
  if (kind.wall_time.find('*') == std::string::npos) {
    const auto seconds = kind.wall_time.empty() ? std::nullopt : object.at(kind.wall_time).integer();
    return seconds ? std::optional(std::max(Seconds{0}, Seconds{*seconds})) : std::nullopt;
  }
  std::vector<Seconds> deadlines;
  for (const std::string& pointer : expand_pointer(object, kind.wall_time)) {
    const auto seconds = object.at(pointer).integer();
    if (!seconds) {
      return std::nullopt;
    }
    deadlines.emplace_back(*seconds);
  }
  return deadlines.empty() ? std::nullopt : std::optional(longest_chain(kind, object, std::move(deadlines)));
}

// How long the workload may run before it is restarted. A wrapper with no deadline runs as long as its
// objects.
std::optional<Seconds> one_try(const Kind& kind, JsonView object) {
  std::optional<Seconds> longest = own_deadline(kind, object);
  if (longest || kind.wrapping.objects.empty()) {
    return longest;
  }
  bool is_endless = false;
  visit_with_wrapped(kind, object, [&](const Kind& wrapped, const std::string& pointer) {
    if (!pointer.empty()) {
      const auto wall_time = read_wall_time(wrapped, object.at(pointer), /*under_kueue=*/false);
      is_endless = is_endless || !wall_time;
      longest = std::max(longest, wall_time);
    }
  });
  return is_endless ? std::nullopt : longest;
}

std::optional<Seconds> with_restarts(const Kind& kind, JsonView object, std::optional<Seconds> wall_time) {
  const auto restarts = read_restarts(kind, object);
  if (!wall_time || !restarts || *restarts == 0) {
    return restarts ? wall_time : std::nullopt;
  }
  const std::int64_t most_tries = longest_span / std::max(bounded(*wall_time), Seconds{1});
  return bounded(*wall_time) * (std::min(*restarts, most_tries - 1) + 1);
}

}  // namespace

Progress read_progress(const Kind& kind, JsonView object) {
  const JsonView status = object["status"];
  const auto pods_in = [&status](std::string_view state) { return status[state].integer().value_or(0) > 0; };
  Progress progress{
      .suspended = !kind.suspend.empty() && object.at(kind.suspend).is_true(),
      .has_pods = pods_in("active") || pods_in("terminating"),
      .finished = !kind.state.empty() && contains(kind.finished_states, object.at(kind.state).text()),
      .started = time_at(status["startTime"])};
  progress.failed = progress.finished && means_failure(object.at(kind.state).text());
  read_conditions(kind, status, progress);
  progress.ever_started = progress.ever_started || !progress.suspended || progress.started ||
                          progress.has_pods || pods_in("succeeded") || pods_in("failed");
  progress.running = !progress.finished && !progress.suspended;
  if (kind.is_pod()) {
    // A Pod's deadline counts from when a kubelet took it.
    progress.running = progress.running && (progress.started || status["phase"].text() == "Running");
    progress.ended = last_container_end(status);
  }
  if (progress.running) {
    progress.ended.reset();
  }
  return progress;
}

std::optional<std::int64_t> read_restarts(const Kind& kind, JsonView object) {
  const Restarts& restarts = kind.restarts;
  if (std::ranges::any_of(restarts.unlimited_when,
                          [object](const FieldTest& test) { return test.holds_for(object); })) {
    return std::nullopt;
  }
  const auto written =
      restarts.pointer.empty() ? std::nullopt : parse_integer(object.at(restarts.pointer).scalar());
  return std::max<std::int64_t>(written.value_or(restarts.absent), 0);
}

std::optional<Seconds> read_wall_time(const Kind& kind, JsonView object, bool under_kueue) {
  const std::optional<Seconds> longest = with_restarts(kind, object, one_try(kind, object));
  const auto most = under_kueue ? parse_integer(label_of(object, max_exec_time_label)) : std::nullopt;
  if (most && *most > 0 && (!longest || Seconds{*most} < *longest)) {
    return Seconds{*most};
  }
  return longest;
}

}  // namespace queuegate
