#include "queuegate/kube/watch/watcher.hpp"

#include <fmt/format.h>

#include <atomic>
#include <mutex>
#include <thread>
#include <utility>

#include "queuegate/base/diagnostics/repeated_error_log.hpp"
#include "queuegate/base/runtime/wakeup.hpp"
#include "queuegate/base/text/text.hpp"
#include "queuegate/kube/watch/watch_stream.hpp"
#include "watch/backoff.hpp"

namespace queuegate::kube {
namespace {

// A watch that is silent for this much longer than its timeout has stalled.
constexpr Seconds stall_margin{3};
// A watch that ends sooner than this, with no event, was cut off.
constexpr std::chrono::milliseconds shortest_watch{500};
// The API server sends a bookmark 2 s before a watch's timeout, so this is the shortest watch that gets one.
constexpr Seconds catch_up_timeout{3};
// Listing this many objects takes about as long as causing an event and waiting for it.
constexpr std::int64_t small_collection = 500;

}  // namespace

class Watcher::Running {
 public:
  Running(Client& client, const Clock& clock, Collection collection, Observer& observer, WatchOptions options)
      : client_(client),
        clock_(clock),
        collection_(std::move(collection)),
        observer_(observer),
        options_(std::move(options)),
        errors_("watch " + collection_.api.resource),
        thread_([this](const std::stop_token& stop) { run(stop); }) {}

  void relist() {
    relist_wanted_ = true;
    interrupt();
  }

  void catch_up() {
    ++catch_ups_wanted_;
    interrupt();
  }

  [[nodiscard]] bool is_catching_up() const { return catch_ups_answered_ != catch_ups_wanted_; }

  [[nodiscard]] std::optional<SteadyTime> last_heard() const {
    const SteadyTime heard = heard_;
    return heard == SteadyTime::min() ? std::nullopt : std::optional(heard);
  }

 private:
  // Ends the open watch or the pause after a failure, but never a list.
  void interrupt() {
    const std::scoped_lock lock(mutex_);
    interruption_.request_stop();
  }

  void run(const std::stop_token& stop) {
    const std::stop_callback on_stop(stop, [this] { interrupt(); });
    for (auto interrupted = take_requests(); !stop.stop_requested(); interrupted = take_requests()) {
      std::optional<Response> failure = prepare_watch(stop);
      failure = failure ? failure : watch(interrupted);
      if (failure && !stop.stop_requested()) {
        report(*failure);
        sleep_for(backoff_.next(*failure), interrupted);
      }
    }
  }

  // Gives the token that the next request will stop.
  std::stop_token take_requests() {
    const std::scoped_lock lock(mutex_);
    interruption_ = {};
    if (relist_wanted_.exchange(false)) {
      version_.clear();
    }
    if (const std::uint64_t wanted = catch_ups_wanted_; std::exchange(catch_ups_taken_, wanted) != wanted) {
      needs_proof_ = true;
      announced_ = false;
      target_.reset();
    }
    return interruption_.get_token();
  }

  // These three give the failure, if there is one.

  std::optional<Response> prepare_watch(const std::stop_token& stop) {
    if (needs_proof_ && !target_ && !version_.empty()) {
      if (auto failure = choose_target(stop)) {
        return failure;
      }
    }
    if (!version_.empty()) {
      return std::nullopt;
    }
    observer_.begin_list();
    Listed listed =
        list(client_, collection_, [this](const Value& object) { observer_.observe(object); }, stop);
    if (listed.failure) {
      return std::move(listed.failure);
    }
    observer_.end_list();
    version_ = std::move(listed.resource_version);
    needs_proof_ = false;
    announced_ = false;
    // Otherwise a steady run of requests would keep the observer from ever hearing that a list is complete.
    if (relist_wanted_) {
      announce(version_);
    }
    return std::nullopt;
  }

  // Sets the version that the watch must reach, or clears version_ so that the collection is listed.
  std::optional<Response> choose_target(const std::stop_token& stop) {
    Response response = client_.get(collection_.path_with("limit=1"), stop);
    if (!response.ok()) {
      return response;
    }
    const Value page = response.json();
    const JsonView metadata = page["metadata"];
    const bool is_small =
        metadata["continue"].text().empty() ||
        metadata["remainingItemCount"].integer().value_or(small_collection) < small_collection;
    const auto reached = parse_integer(version_);
    const auto present = parse_integer(metadata["resourceVersion"].text());
    // The present version is the older one after etcd has been restored from a backup.
    if (is_small || !reached || !present || *present < *reached) {
      version_.clear();
      return std::nullopt;
    }
    target_ = present;
    if (*reached < *present && options_.cause_event) {
      options_.cause_event(stop);
    }
    return std::nullopt;
  }

  std::optional<Response> watch(const std::stop_token& interrupted) {
    const SteadyTime began = clock_.steady();
    const Seconds timeout = needs_proof_ ? catch_up_timeout : options_.timeout;
    WatchStream stream(observer_, version_);
    bool was_open = false;
    const auto opened = [&] {
      was_open = true;
      heard_ = clock_.steady();
      announce(version_);
    };
    const auto take = [&](std::string_view bytes) {
      heard_ = clock_.steady();
      if (!stream.feed(bytes)) {
        return false;
      }
      announce(stream.resource_version());
      return true;
    };
    const auto query = fmt::format("watch=true&allowWatchBookmarks=true&timeoutSeconds={}&resourceVersion={}",
                                   timeout.count(), url_escape(version_));
    Response response = client_.stream(
        {.path = collection_.path_with(query), .timeout = timeout + stall_margin, .stop = interrupted},
        {opened, take});
    const bool moved = std::exchange(version_, stream.resource_version()) != stream.resource_version();
    if (stream.failure() || interrupted.stop_requested()) {
      return stream.failure();
    }
    if (!was_open || response.fault == Fault::timed_out) {
      return response;
    }
    if (!moved && clock_.steady() - began < shortest_watch) {
      return Response{.fault = Fault::broken, .fault_text = "the watch ended as soon as it began"};
    }
    if (!moved && needs_proof_) {
      version_.clear();
    }
    backoff_.reset();
    return std::nullopt;
  }

  // Tells the observer that changes are arriving, unless a proof still waits for a later version.
  void announce(const std::string& version) {
    if (announced_ || (needs_proof_ && (!target_ || parse_integer(version) < target_))) {
      return;
    }
    announced_ = true;
    needs_proof_ = false;
    errors_.clear();
    observer_.synced();
    catch_ups_answered_ = catch_ups_taken_;
  }

  void report(const Response& failure) {
    // After a 429 the API server is merely busy, and a list would add to its load.
    if (failure.status != http_status::too_many_requests) {
      version_.clear();
    }
    announced_ = false;
    observer_.stale(failure);
    catch_ups_answered_ = catch_ups_taken_;
    if (failure.status != http_status::gone) {
      errors_.report(failure.problem(), failure.status == http_status::forbidden
                                            ? "give queuegate's account get, list and watch on them"
                                            : "");
    }
  }

  Client& client_;
  const Clock& clock_;
  const Collection collection_;
  Observer& observer_;
  const WatchOptions options_;

  // Only the watcher's thread uses these.
  RepeatedErrorLog errors_;
  Backoff backoff_;
  // The next watch starts from this version. It is empty if a list must come first.
  std::string version_;
  bool announced_ = false;
  bool needs_proof_ = false;
  std::optional<std::int64_t> target_;
  std::uint64_t catch_ups_taken_ = 0;

  std::atomic<bool> relist_wanted_ = false;
  std::atomic<std::uint64_t> catch_ups_wanted_ = 0;
  std::atomic<std::uint64_t> catch_ups_answered_ = 0;
  std::atomic<SteadyTime> heard_ = SteadyTime::min();
  std::mutex mutex_;
  std::stop_source interruption_;
  std::jthread thread_;
};

Watcher::Watcher(Client& client, const Clock& clock, Collection collection, Observer& observer,
                 WatchOptions options)
    : running_(
          std::make_unique<Running>(client, clock, std::move(collection), observer, std::move(options))) {}

Watcher::~Watcher() = default;

void Watcher::relist() { running_->relist(); }

void Watcher::catch_up() { running_->catch_up(); }

bool Watcher::is_catching_up() const { return running_->is_catching_up(); }

std::optional<SteadyTime> Watcher::last_heard() const { return running_->last_heard(); }

}  // namespace queuegate::kube
