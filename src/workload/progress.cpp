#include "queuegate/workload/progress.hpp"

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate {
namespace {

std::optional<Time> time_at(JsonView node) {
  return node.is_string() ? parse_time(node.text()) : std::nullopt;
}

void read_conditions(const Kind& kind, JsonView status, Progress& progress) {
  for (const JsonView condition : status["conditions"].items()) {
    const std::string_view type = condition["type"].text();
    const bool is_true = condition["status"].text() == "True";
    if (is_true && contains(kind.finished_conditions, type)) {
      progress.finished = true;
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

}  // namespace

Progress read_progress(const Kind& kind, JsonView object) {
  const JsonView status = object["status"];
  const auto pods_in = [&status](std::string_view state) { return status[state].integer().value_or(0) > 0; };
  Progress progress{
      .suspended = !kind.suspend.empty() && object.at(kind.suspend).is_true(),
      .has_pods = pods_in("active") || pods_in("terminating"),
      .finished = !kind.state.empty() && contains(kind.finished_states, object.at(kind.state).text()),
      .started = time_at(status["startTime"])};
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

std::optional<Seconds> read_wall_time(const Kind& kind, JsonView object, bool under_kueue) {
  std::optional<Seconds> longest;
  for (const std::string& pointer :
       kind.wall_time.empty() ? Strings() : expand_pointer(object, kind.wall_time)) {
    const auto seconds = object.at(pointer).integer();
    if (!seconds) {
      longest.reset();
      break;
    }
    longest = std::max(longest.value_or(Seconds{0}), Seconds{*seconds});
  }
  const auto most = under_kueue ? parse_integer(label_of(object, max_exec_time_label)) : std::nullopt;
  if (most && *most > 0 && (!longest || Seconds{*most} < *longest)) {
    return Seconds{*most};
  }
  return longest;
}

}  // namespace queuegate
