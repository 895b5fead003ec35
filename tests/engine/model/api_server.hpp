#pragma once

#include <functional>
#include <map>
#include <set>
#include <vector>

#include "journal.hpp"
#include "object.hpp"
#include "queuegate/decide/decision.hpp"
#include "timeline.hpp"

namespace queuegate::model {

// The chart's matchConditions keep a controller's writes from the webhooks. Those are the pods of the Job
// controller, and the updates of the garbage collector. Statuses, bindings and deletes match no rule.
enum class Author : std::uint8_t { user, release_loop, controller };

// A create or an update on its way through admission.
struct Request {
  Author author = Author::user;
  std::string user;
  Value object;
  // Null for a create. An update is stored on top of this version or not at all.
  ObjectPtr old;
  // When queuegate last allowed the request, in its validating webhook or by sending it as a release.
  std::optional<Time> approved;
};

enum class Answer : std::uint8_t { ok, denied, retry, invalid, conflict };
std::string_view name_of(Answer answer);

// What becomes of a request after queuegate has allowed it.
struct Fate {
  // A later webhook refuses the request.
  bool dropped = false;
  Millis delay{0};
};

// One change of the stored objects, which is also one watch event.
struct Write {
  Author author = Author::controller;
  std::string user;
  std::optional<Time> approved;
  // Null for a create.
  ObjectPtr before;
  // Null for a delete.
  ObjectPtr after;
  Time time;

  [[nodiscard]] const Object& object() const { return after ? *after : *before; }
};

class Webhooks {
 public:
  virtual ~Webhooks() = default;
  virtual Mutation mutate(const Submission& submission) = 0;
  virtual Decision validate(const Submission& submission) = 0;
};

enum class Propagation : std::uint8_t { background, foreground, orphan };

class ApiServer {
 public:
  // By namespace and name.
  using Objects = std::map<std::pair<std::string, std::string>, ObjectPtr>;

  ApiServer(Timeline& timeline, Journal& journal) : timeline_(timeline), journal_(journal) {}

  Webhooks* webhooks = nullptr;
  std::function<void(const Write&)> on_write;
  // The namespaces where the webhooks are off.
  std::set<std::string> ungated;

  [[nodiscard]] const Objects& all(ObjectKind kind) const {
    return objects_.at(static_cast<std::size_t>(kind));
  }
  // A copy, for a caller that writes while it loops.
  [[nodiscard]] std::vector<ObjectPtr> list(ObjectKind kind) const;
  [[nodiscard]] ObjectPtr find(ObjectKind kind, const std::string& ns, const std::string& name) const;
  [[nodiscard]] std::vector<ObjectPtr> pods_of(const Object& job) const;
  [[nodiscard]] int default_cpus(const std::string& ns) const;
  // Every write so far, in order.
  [[nodiscard]] const std::vector<Write>& history() const { return history_; }
  [[nodiscard]] Time last_write() const { return history_.back().time; }

  // The phases of one request, apart so that two requests can race.
  Answer mutate(Request& request);
  Answer validate(Request& request);
  Answer store(Request request);
  // All three phases.
  Answer submit(Request request, Fate fate = {});
  [[nodiscard]] bool has_delayed_requests() const { return !delayed_.empty(); }
  void store_delayed_requests();

  // These are a controller's writes.
  void create(Value object);
  void update(const ObjectPtr& old, Value object);
  void erase(const ObjectPtr& object);
  // A bound pod gets its grace period.
  void delete_pod(const ObjectPtr& pod);
  void delete_job(const ObjectPtr& job, Propagation propagation);

 private:
  [[nodiscard]] bool calls_webhooks(const Request& request) const;
  void apply_limit_range(Value& object) const;
  void set_system_fields(Request& request);
  void commit(Write write);

  Timeline& timeline_;
  Journal& journal_;
  std::array<Objects, all_kinds.size()> objects_;
  std::vector<Write> history_;
  std::multimap<Time, Request> delayed_;
  int uids_ = 0;
};

// Applies an RFC 6902 patch. Gives nothing if an operation cannot be applied.
std::optional<Value> patched(JsonView object, JsonView patch);

}  // namespace queuegate::model
