#pragma once

#include <memory>
#include <optional>

#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/kube/client/api.hpp"

namespace queuegate::kube {

// Called on the watcher's thread. A Node is valid during the call only.
class Observer {
 public:
  virtual ~Observer() = default;
  // An object that was not observed between the two calls is gone. A list that fails has no end.
  virtual void begin_list() {}
  virtual void end_list() {}
  virtual void observe(JsonView object) = 0;
  // With its last state.
  virtual void forget(JsonView object) = 0;
  // After a list, once the watch is open.
  virtual void current() {}
  // Changes may be missed from now until the next current(). Called for each failed attempt.
  virtual void stale(const Response& /*cause*/) {}
};

// Lists, then watches, on a thread of its own, until it is destroyed. It logs its own troubles.
class Watcher {
 public:
  Watcher(Client& client, const Clock& clock, Collection collection, Observer& observer);
  Watcher(const Watcher&) = delete;
  Watcher& operator=(const Watcher&) = delete;
  ~Watcher();

  // Lists again, soon.
  void relist();
  // When the API server last showed that nothing was missed.
  [[nodiscard]] std::optional<SteadyTime> last_heard() const;

 private:
  class Running;
  std::unique_ptr<Running> running_;
};

}  // namespace queuegate::kube
