#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/kube/client/api.hpp"

namespace queuegate::kube {

// The watcher calls these on its own thread. A JsonView is valid only during the call.
class Observer {
 public:
  virtual ~Observer() = default;
  // An object that was not observed between the two calls is gone. A list that fails gets no end_list().
  virtual void begin_list() {}
  virtual void end_list() {}
  virtual void observe(JsonView object) = 0;
  // The object was deleted. This is its last state.
  virtual void forget(JsonView object) = 0;
  // Changes are arriving, for the first time or again.
  virtual void synced() {}
  // Changes may be missed from now until the next synced(). Called for each failed attempt.
  virtual void stale(const Response& /*cause*/) {}
};

inline constexpr Seconds default_watch_timeout{10};

struct WatchOptions {
  // Each watch request asks the API server to end it after this long. A quiet watch and a stalled watch look
  // the same until then, so this is also about how long a stall goes unnoticed.
  Seconds timeout = default_watch_timeout;
  // Changes some object of the collection, so that catch_up() has an event to wait for. May be empty.
  std::function<void(const std::stop_token&)> cause_event;
};

// Lists a collection and then watches it, on a thread of its own, until the watcher is destroyed. A watch
// that ends, or is answered with 429, is resumed from its last version. Any other failure is logged, and
// leads to a new list.
class Watcher {
 public:
  Watcher(Client& client, const Clock& clock, Collection collection, Observer& observer,
          WatchOptions options = {});
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher();

  // Lists again. A list that is running finishes first.
  void relist();

  // Proves that the observer has seen every change that was stored before this call.
  //
  // An open watch proves nothing, because the API server's cache or the connection may lag by any amount. So
  // the watcher asks etcd for its present version, with a list of one object, and waits until an event or a
  // bookmark reaches that version. Events come in order, so no earlier change can then be missing.
  //
  // For example, the watch is at version 90 and the list answers 120. Versions count the writes of all kinds,
  // so the 30 in between may or may not include writes to this collection. cause_event() makes write 121.
  // When its event arrives, the watcher has caught up.
  //
  // A small collection is simply listed again. So is a large collection whose watch stays silent for a few
  // seconds, as it does if no event can be caused and etcd does not report its progress.
  void catch_up();
  // True from catch_up() until the observer is told the outcome. After a stale(), the next synced() still
  // waits for the proof.
  [[nodiscard]] bool is_catching_up() const;

  // When the watch last opened or brought data.
  [[nodiscard]] std::optional<SteadyTime> last_heard() const;

 private:
  class Running;
  std::unique_ptr<Running> running_;
};

}  // namespace queuegate::kube
