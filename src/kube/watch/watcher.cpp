#include "queuegate/kube/watch/watcher.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/kube/watch/watch_stream.hpp"
#include "watch/backoff.hpp"

namespace queuegate::kube {
namespace {

// A quiet watch and a stalled one look the same, so watches are short: one that outlasts its time is stalled.
constexpr Seconds watch_length{10};
constexpr Seconds stall_timeout = watch_length + Seconds{3};
// A watch that ends sooner than this, with no event, was cut off.
constexpr Seconds shortest_watch{1};

}  // namespace

class Watcher::Running {
 public:
  Running(Client& client, const Clock& clock, Collection collection, Observer& observer)
      : client_(client),
        clock_(clock),
        collection_(std::move(collection)),
        observer_(observer),
        errors_("watch " + collection_.api.resource),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void end_attempt() {
    const std::scoped_lock lock(mutex_);
    attempt_.request_stop();
  }

  [[nodiscard]] std::optional<SteadyTime> last_heard() const {
    const SteadyTime heard = heard_;
    return heard == SteadyTime::min() ? std::nullopt : std::optional(heard);
  }

 private:
  void run(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { end_attempt(); });
    for (std::stop_token attempt = begin_attempt(); !stop.stop_requested(); attempt = begin_attempt()) {
      const Response failure = list_and_watch(attempt);
      if (attempt.stop_requested()) {
        continue;
      }
      observer_.stale(failure);
      if (failure.status != http_status::gone) {
        errors_.report(failure.problem(), failure.status == http_status::forbidden
                                              ? "give queuegate's account get, list and watch on them"
                                              : "");
      }
      sleep_for(backoff_.next(failure), attempt);
    }
  }

  std::stop_token begin_attempt() {
    const std::scoped_lock lock(mutex_);
    attempt_ = {};
    return attempt_.get_token();
  }

  // Every failure leads to a new list: a watch never says when it has caught up, and a list does.
  Response list_and_watch(const std::stop_token& stop) {
    observer_.begin_list();
    Listed listed =
        list(client_, collection_, [this](const Value& object) { observer_.observe(object); }, stop);
    if (listed.failure) {
      return std::move(*listed.failure);
    }
    observer_.end_list();
    announced_ = false;
    for (;;) {
      if (auto failure = watch_once(listed.resource_version, stop)) {
        return std::move(*failure);
      }
      backoff_.reset();
    }
  }

  // Nothing if the next watch can go on from `version`.
  std::optional<Response> watch_once(std::string& version, const std::stop_token& stop) {
    const SteadyTime began = clock_.steady();
    WatchStream stream(observer_, version);
    const auto take = [&](std::string_view bytes) {
      heard_ = clock_.steady();
      return stream.feed(bytes);
    };
    bool was_open = false;
    const auto opened = [&] {
      was_open = true;
      announce();
    };
    const auto query = fmt::format("watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}",
                                   watch_length.count(), url_escape(version));
    Response response = client_.stream(
        {.path = collection_.path_with(query), .timeout = stall_timeout, .stop = stop}, {opened, take});
    if (stream.failure()) {
      return stream.failure();
    }
    if (!was_open || response.fault == Fault::timed_out || stop.stop_requested()) {
      return response;
    }
    if (stream.resource_version() == version && clock_.steady() - began < shortest_watch) {
      return Response{.fault = Fault::broken, .fault_text = "the watch ended as soon as it began"};
    }
    version = stream.resource_version();
    return std::nullopt;
  }

  void announce() {
    heard_ = clock_.steady();
    if (!std::exchange(announced_, true)) {
      errors_.clear();
      observer_.current();
    }
  }

  Client& client_;
  const Clock& clock_;
  const Collection collection_;
  Observer& observer_;
  RepeatedErrorLog errors_;
  Backoff backoff_;
  bool announced_ = false;
  std::atomic<SteadyTime> heard_ = SteadyTime::min();
  std::mutex mutex_;
  std::stop_source attempt_;
  std::jthread thread_;
};

Watcher::Watcher(Client& client, const Clock& clock, Collection collection, Observer& observer)
    : running_(std::make_unique<Running>(client, clock, std::move(collection), observer)) {}

Watcher::~Watcher() = default;

void Watcher::relist() { running_->end_attempt(); }

std::optional<SteadyTime> Watcher::last_heard() const { return running_->last_heard(); }

}  // namespace queuegate::kube
