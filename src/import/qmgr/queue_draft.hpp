#pragma once

#include <set>
#include <string>

#include "qmgr/text.hpp"

namespace queuegate::importer {

// One queue on its way into the policy, and which of its attributes have been dealt with.
struct QueueDraft {
  const QmgrObject& queue;
  const QmgrConfig& site;
  Draft& policy;
  Value spec = Value::object();
  std::set<const Attribute*> used;

  // "queue gpu", for notes.
  [[nodiscard]] std::string owner() const { return "queue " + queue.name; }

  // Null if the queue has no such attribute.
  const Attribute* use(std::string_view name) {
    const Attribute* attribute = queue.find(name);
    used.insert(attribute);
    return attribute;
  }

  void leave_out(const Attribute& attribute, std::string_view reason) {
    used.insert(&attribute);
    policy.left_out(attribute.position, owner() + ": " + attribute.name + " = " + attribute.value, reason);
  }
};

// Whether it is a routing queue.
bool routes(const QmgrObject& queue);

// The ways in and out: pauses, access and routeTo.
void read_switches(QueueDraft& draft);
void read_access(QueueDraft& draft);
void read_destinations(QueueDraft& draft);

// Adds the Flavor that the node features stand for.
void read_features(QueueDraft& draft);

// Says whether the attribute is a least or a most of a resource, which then goes into `require`.
bool read_bound(QueueDraft& draft, const Attribute& attribute);
void inherit_server_bounds(QueueDraft& draft);
void read_defaults(QueueDraft& draft);

}  // namespace queuegate::importer
