#include "qmgr_queue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "qmgr_resources.hpp"

namespace queuegate::importer {
namespace {

std::string queue_part(const std::string& destination) {
  return destination.substr(0, destination.find('@'));
}

bool routes(const QmgrObject& queue) {
  const Attribute* type = queue.find("queue_type");
  return type != nullptr ? lower_case(type->value).starts_with('r')
                         : queue.find("route_destinations") != nullptr;
}

// PBS's own resources whose values are words, and say nothing of a node.
bool is_node_property(std::string_view resource) {
  return !contains({"place", "select", "software", "nice", "preempt_targets", "pcput", "cput", "vmem", "pmem",
                    "pvmem", "file"},
                   resource);
}

class QueueImporter {
 public:
  QueueImporter(const QmgrObject& queue, const QmgrSite& site, Draft& draft)
      : queue_(queue), site_(site), draft_(draft), owner_("queue " + queue.name) {}

  void run(bool server_waits) {
    read_switches();
    read_access();
    if (routes(queue_)) {
      read_destinations();
    } else {
      read_features();
      inherit_server_bounds();
    }
    for (const Attribute& attribute : queue_.attributes) {
      if (read_bound(attribute) || read_limit_attribute(attribute, owner_, spec_, draft_)) {
        used_.insert(&attribute);
      }
    }
    read_defaults();
    const std::string remark = read_priority(server_waits);
    for (const Attribute& attribute : queue_.attributes) {
      if (!used_.contains(&attribute) && !is_status(attribute)) {
        leave_out(attribute, "queuegate has nothing like it");
      }
    }
    draft_.add("Queue", label_safe(queue_.name), spec_, remark);
  }

 private:
  const Attribute* use(std::string_view name) {
    const Attribute* attribute = queue_.find(name);
    used_.insert(attribute);
    return attribute;
  }

  void leave_out(const Attribute& attribute, std::string_view reason) {
    used_.insert(&attribute);
    draft_.left_out(attribute.position, fmt::format("{}: {} = {}", owner_, attribute.name, attribute.value),
                    reason);
  }

  [[nodiscard]] bool is_routed_to() const {
    return std::ranges::any_of(site_.queues, [this](const QmgrObject& other) {
      const Attribute* destinations = other.find("route_destinations");
      return routes(other) && destinations != nullptr && contains(local_names(*destinations), queue_.name);
    });
  }

  static Strings local_names(const Attribute& destinations) {
    Strings names = list_values(destinations.value);
    std::ranges::transform(names, names.begin(), queue_part);
    return names;
  }

  void read_switches() {
    for (const std::string_view name : {"queue_type", "enabled", "started", "from_route_only"}) {
      use(name);
    }
    const bool route_only = queue_.is_true("from_route_only");
    if (route_only && is_routed_to()) {
      spec_.put("routeOnly", true);
    } else if (route_only) {
      leave_out(*use("from_route_only"), "nothing routes here, so the queue gets pauseAdmission instead");
    }
    if (queue_.is_false("enabled") || (route_only && !is_routed_to())) {
      spec_.put("pauseAdmission", true);
    }
    if (queue_.is_false("started") && routes(queue_)) {
      leave_out(*use("started"), "a routing queue passes a workload on at once");
    } else if (queue_.is_false("started")) {
      spec_.put("pauseScheduling", true);
    }
  }

  Strings read_acl(std::string_view list, std::string_view enable) {
    use(enable);
    const Attribute* acl = use(list);
    Strings names;
    if (acl == nullptr) {
      return names;
    }
    if (!queue_.is_true(enable)) {
      leave_out(*acl, fmt::format("{} is off", enable));
      return names;
    }
    for (const std::string& entry : list_values(acl->value)) {
      const std::string name = queue_part(entry.starts_with('+') ? entry.substr(1) : entry);
      if (entry.starts_with('-')) {
        draft_.left_out(acl->position, fmt::format("{}: {} = {}", owner_, acl->name, entry),
                        "access lists only who may submit");
      } else {
        add_once(names, name.empty() ? "*" : name);
      }
    }
    return names;
  }

  void read_access() {
    const Strings users = read_acl("acl_users", "acl_user_enable");
    const Strings groups = read_acl("acl_groups", "acl_group_enable");
    use("acl_logic_or");
    if (!users.empty()) {
      spec_.set("/access/users", users);
    }
    if (!groups.empty() && !users.empty() && !queue_.is_true("acl_logic_or")) {
      leave_out(*use("acl_groups"),
                "access cannot ask for a user and a group at once, so the users are kept");
    } else if (!groups.empty()) {
      spec_.set("/access/groups", groups);
    }
  }

  void read_destinations() {
    const Attribute* destinations = use("route_destinations");
    Strings names;
    for (const std::string& name : destinations == nullptr ? Strings{} : local_names(*destinations)) {
      if (std::ranges::find(site_.queues, name, &QmgrObject::name) != site_.queues.end() &&
          name != queue_.name) {
        add_once(names, label_safe(name));
      } else {
        draft_.left_out(destinations->position, fmt::format("{}: the destination {}", owner_, name),
                        "the input has no other queue of that name");
      }
    }
    if (names.empty()) {
      spec_.put("pauseAdmission", true);
    } else {
      spec_.put("routeTo", names);
    }
  }

  // Torque's "2:ppn=4:x86", or a resource of the site's own with a word or True for its value.
  static Labels labels_in(const std::string& resource, const std::string& value) {
    Labels labels;
    if (resource == "neednodes" || resource == "nodes") {
      for (const std::string& part : split(value, ':')) {
        if (!parse_integer(part) && is_label_key(part)) {
          labels.emplace(part, "true");
        }
      }
    } else if (find_pbs_resource(resource) == nullptr && is_node_property(resource) &&
               is_label_key(resource) && is_label_value(value) && value.find_first_of("0123456789") != 0 &&
               lower_case(value) != "false") {
      labels.emplace(resource, lower_case(value) == "true" ? "true" : value);
    }
    return labels;
  }

  void read_features() {
    Labels labels;
    Strings origins;
    for (const Attribute& attribute : queue_.attributes) {
      const std::size_t dot = attribute.name.find('.');
      const bool selects = contains({"resources_default", "default_chunk", "resources_max", "resources_min"},
                                    lower_case(attribute.name.substr(0, dot)));
      const Labels found = selects ? labels_in(attribute.name.substr(dot + 1), attribute.value) : Labels{};
      if (!found.empty()) {
        labels.insert(found.begin(), found.end());
        add_once(origins, attribute.name.substr(dot + 1));
        used_.insert(&attribute);
      }
    }
    Strings words;
    for (const auto& [key, value] : labels) {
      add_once(words, value == "true" ? key : value);
    }
    if (!labels.empty()) {
      spec_.put("flavors", Strings{draft_.flavor(join(words, "-"), labels, listing(origins, "and"))});
    }
  }

  bool read_bound(const Attribute& attribute) {
    const std::string name = lower_case(attribute.name);
    const bool is_max = name.starts_with("resources_max.");
    const PbsResource* resource = find_pbs_resource(name.substr(name.find('.') + 1));
    if ((!is_max && !name.starts_with("resources_min.")) || resource == nullptr) {
      return false;
    }
    const auto amount = parse_pbs_amount(*resource, attribute.value);
    if (amount) {
      spec_.set(fmt::format("/require{}/{}", resource->bound, is_max ? "max" : "min"),
                policy_amount(*resource, *amount));
    } else if (!used_.contains(&attribute)) {
      leave_out(attribute, "its value cannot be read");
    }
    return true;
  }

  void inherit_server_bounds() {
    for (const Attribute& attribute : site_.server.attributes) {
      if (lower_case(attribute.name).starts_with("resources_max.")) {
        read_bound(attribute);
      }
    }
  }

  [[nodiscard]] static std::optional<Quantity> amount_of(const QmgrObject& object, std::string_view prefix,
                                                         const PbsResource& resource) {
    const Attribute* attribute = object.find(fmt::format("{}.{}", prefix, resource.name));
    return attribute == nullptr ? std::nullopt : parse_pbs_amount(resource, attribute->value);
  }

  bool set_default(const PbsResource& resource, std::optional<Quantity> amount) {
    const auto least = amount_of(queue_, "resources_min", resource);
    const auto own_most = amount_of(queue_, "resources_max", resource);
    const auto most = own_most ? own_most : amount_of(site_.server, "resources_max", resource);
    if (!amount || amount->is_zero() || (resource.name == "walltime" && amount < least) ||
        (most && amount > most)) {
      return false;
    }
    return spec_.set(fmt::format("/defaults{}", resource.default_value), policy_amount(resource, *amount));
  }

  void read_defaults() {
    for (const Attribute& attribute : queue_.attributes) {
      const std::string name = lower_case(attribute.name);
      const PbsResource* resource = find_pbs_resource(name.substr(name.find('.') + 1));
      if ((!name.starts_with("resources_default.") && !name.starts_with("default_chunk.")) ||
          resource == nullptr || resource->default_value.empty()) {
        continue;
      }
      used_.insert(&attribute);
      if (!set_default(*resource, parse_pbs_amount(*resource, attribute.value))) {
        leave_out(attribute, "it is not an amount within the queue's bounds");
      }
    }
    // A Job with no wall time gets the server's default, or else the most that the queue allows.
    const PbsResource& wall_time = *find_pbs_resource("walltime");
    for (const auto amount : {amount_of(site_.server, "resources_default", wall_time),
                              amount_of(queue_, "resources_max", wall_time),
                              amount_of(site_.server, "resources_max", wall_time)}) {
      if (!routes(queue_) && !spec_["defaults"]["wallTime"].exists()) {
        set_default(wall_time, amount);
      }
    }
  }

  // Gives a remark for the queue's document.
  std::string read_priority(bool server_waits) {
    const Attribute* attribute = queue_.find("priority");
    const auto priority = attribute == nullptr ? std::nullopt : parse_integer(attribute->value);
    if (!priority || routes(queue_)) {
      return "";
    }
    used_.insert(attribute);
    if (server_waits || has_waiting_limit(spec_) || spec_["pauseScheduling"].exists() || *priority == 0) {
      spec_.put("priority", *priority);
      return "";
    }
    leave_out(*attribute, priority_needs_waiting);
    return priority_remark(*priority);
  }

  const QmgrObject& queue_;
  const QmgrSite& site_;
  Draft& draft_;
  std::string owner_;
  Value spec_ = Value::object();
  std::set<const Attribute*> used_;
};

}  // namespace

void import_qmgr_queue(const QmgrObject& queue, const QmgrSite& site, bool server_waits, Draft& draft) {
  QueueImporter(queue, site, draft).run(server_waits);
}

bool is_status(const Attribute& attribute) {
  return any_glob_matches(
      {"total_jobs", "state_count", "resources_assigned.*", "mtime", "hasnodes", "server_state",
       "server_host", "pbs_version", "next_job_number", "net_counter", "license_count"},
      lower_case(attribute.name));
}

bool has_waiting_limit(Node spec) {
  return std::ranges::any_of(spec["limits"].items(),
                             [](Node limit) { return limit["whenExceeded"].exists(); });
}

}  // namespace queuegate::importer
