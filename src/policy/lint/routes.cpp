// Route cycles, destinations that never get a workload, and route-only queues that nothing reaches.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "lint/lints.hpp"

namespace queuegate {
namespace {

using QueueList = std::vector<const Queue*>;

bool may_meet(const Queue& one, const Queue& other) {
  const auto reaches = [](const Queue& from, const Queue& to) {
    return from.namespaces.empty() || std::ranges::any_of(to.namespaces, [&from](const std::string& ns) {
             return any_glob_matches(from.namespaces, ns);
           });
  };
  return reaches(one, other) || reaches(other, one);
}

// The queues of exactly this name, else those that it may expand to.
QueueList queues_behind(const std::string& name, const Queue& from, const QueueList& queues) {
  QueueList exact;
  QueueList possible;
  for (const Queue* queue : queues) {
    if (may_name(name, *queue) && may_meet(from, *queue)) {
      (queue->name == name ? exact : possible).push_back(queue);
    }
  }
  return exact.empty() ? possible : exact;
}

class CycleFinder {
 public:
  CycleFinder(const QueueList& queues, Problems& problems) : queues_(queues), problems_(problems) {}

  void visit(const Queue& queue) {
    if (const auto start = std::ranges::find(path_, &queue); start != path_.end()) {
      report({start, path_.end()});
    } else if (seen_.insert(&queue).second) {
      path_.push_back(&queue);
      for (const std::string& name : queue.route_to) {
        follow(name, queue);
      }
      path_.pop_back();
    }
  }

 private:
  void follow(const std::string& name, const Queue& from) {
    for (const Queue* next : queues_behind(name, from, queues_)) {
      // That a template may expand to a name is too little to call it a cycle.
      if (next->name == name) {
        visit(*next);
      }
    }
  }

  void report(const QueueList& cycle) {
    std::string names;
    for (const Queue* queue : cycle) {
      names += queue->name + " -> ";
    }
    problems_.push_back(
        {cycle.back()->source, fmt::format("route cycle: {}{}", names, cycle.front()->name),
         fmt::format("take {} out of the routeTo of {}", cycle.front()->name, cycle.back()->name)});
  }

  const QueueList& queues_;
  Problems& problems_;
  QueueList path_;
  std::set<const Queue*> seen_;
};

bool takes_the_flavors_of(const Queue& earlier, const Queue& later) {
  if (earlier.flavors.empty()) {
    return later.flavors.empty();
  }
  return !later.flavors.empty() && std::ranges::all_of(later.flavors, [&](const std::string& name) {
    return contains(earlier.flavors, name);
  });
}

bool gives_same_defaults(const Queue& one, const Queue& other) {
  return std::ranges::equal(
      one.defaults, other.defaults, [](const Assignment& left, const Assignment& right) {
        return left.field == right.field && left.key == right.key && left.value == right.value;
      });
}

bool is_singled_out_by_a_rule(const Queue& earlier, const Queue& later, const Policy& policy) {
  const auto tells_apart = [&](const Match& match) {
    return any_glob_matches(match.queues, earlier.name) != any_glob_matches(match.queues, later.name);
  };
  return std::ranges::any_of(policy.rules, [&](const Rule& rule) {
    return tells_apart(rule.match) || std::ranges::any_of(rule.except, tells_apart);
  });
}

// Whether the earlier destination takes every workload that the later one would.
bool shadows(const Queue& earlier, const Queue& later, const Policy& policy) {
  const bool may_turn_away = !earlier.limits.empty() || !earlier.budget.empty() || earlier.access ||
                             earlier.pause_admission || !earlier.route_to.empty() || policy.kueue.on ||
                             (!earlier.namespaces.empty() && earlier.namespaces != later.namespaces);
  const auto is_implied = [&later](const Condition& wanted) {
    return std::ranges::any_of(later.require,
                               [&wanted](const Condition& given) { return implies(given, wanted); });
  };
  return !may_turn_away && later.route_to.empty() && takes_the_flavors_of(earlier, later) &&
         (earlier.require.empty() || gives_same_defaults(earlier, later)) &&
         std::ranges::all_of(earlier.require, is_implied) &&
         !is_singled_out_by_a_rule(earlier, later, policy);
}

void lint_shadows(const Queue& router, const QueueList& queues, const Policy& policy, Problems& problems) {
  QueueList tried;
  for (const std::string& name : router.route_to) {
    const QueueList found = queues_behind(name, router, queues);
    if (found.size() != 1 || found.front()->name != name) {
      continue;
    }
    const auto earlier = std::ranges::find_if(
        tried, [&](const Queue* each) { return shadows(*each, *found.front(), policy); });
    if (earlier != tried.end()) {
      problems.push_back(
          {router.source,
           fmt::format(
               "the queue {} never routes to {}: {} comes first, and shadows it by taking all that it would",
               router.name, name, (*earlier)->name),
           fmt::format("put {} first, or give {} a require or a limit", name, (*earlier)->name)});
    }
    tried.push_back(found.front());
  }
}

// A routed workload takes its destination's label, and is counted and held there alone.
void lint_idle_fields(const Queue& router, Problems& problems) {
  const std::array<std::pair<std::string_view, bool>, 5> fields{{{"flavors", !router.flavors.empty()},
                                                                 {"limits", !router.limits.empty()},
                                                                 {"budget", !router.budget.empty()},
                                                                 {"pauseScheduling", router.pause_scheduling},
                                                                 {"waitForNodes", router.wait_for_nodes}}};
  for (const auto& [field, is_set] : fields) {
    if (is_set) {
      problems.push_back(
          {router.source,
           fmt::format("the field {} of the queue {} has no effect, because it routes every workload on",
                       field, router.name),
           field == "limits"
               ? fmt::format("move them to its destinations, or to a Rule with match: {{queues: [{}]}}",
                             router.name)
               : "move it to its destinations",
           Severity::warning});
    }
  }
}

}  // namespace

bool may_name(std::string_view written, const Queue& queue) {
  return written == queue.name ||
         (has_variable(written) && glob_matches(variables_as_glob(written), queue.name)) ||
         (has_variable(queue.name) && glob_matches(variables_as_glob(queue.name), written));
}

void lint_routes(const Policy& policy, Problems& problems) {
  const QueueList queues = all_queues(policy);
  CycleFinder cycles(queues, problems);
  std::set<const Queue*> routed_to;
  for (const Queue* queue : queues) {
    cycles.visit(*queue);
    lint_shadows(*queue, queues, policy, problems);
    if (!queue->route_to.empty()) {
      lint_idle_fields(*queue, problems);
    }
    for (const std::string& name : queue->route_to) {
      const QueueList destinations = queues_behind(name, *queue, queues);
      routed_to.insert(destinations.begin(), destinations.end());
    }
  }
  for (const Queue* queue : queues) {
    if (queue->route_only && !routed_to.contains(queue)) {
      problems.push_back({queue->source,
                          fmt::format("the queue {} is routeOnly, but nothing routes to it", queue->name),
                          "add it to the routeTo of another queue, or remove routeOnly"});
    } else if (queue->route_only && queue->name == policy.settings.default_queue) {
      problems.push_back(
          {policy.settings.source,
           fmt::format("the default queue {} is routeOnly, so it refuses all that it gets by default",
                       queue->name),
           "make the queue that routes to it the default"});
    }
  }
}

}  // namespace queuegate
