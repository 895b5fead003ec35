#include "fields/readings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "queuegate/base/text/concat.hpp"
#include "queuegate/workload/pod_request.hpp"
#include "queuegate/workload/progress.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate {
namespace {

using Readings = std::vector<Reading>;

std::string spoken_name(Field field, const std::string& key, const std::string& pointer) {
  switch (field) {
    case Field::wall_time: return "the wall time";
    case Field::pod_wall_time: return "the pod's wall time";
    case Field::max_exec_time: return "the longest execution time";
    case Field::retries: return "the number of retries";
    case Field::ttl: return "the time to live after finishing";
    case Field::priority_class: return "the priority class";
    case Field::labels: return "the label " + key;
    case Field::annotations: return "the annotation " + key;
    case Field::pod_labels: return "the pod label " + key;
    case Field::node_selector: return "the nodeSelector " + key;
    case Field::field:
    case Field::pod_field:
    // The readers of the fields below give their readings names of their own.
    case Field::pods:
    case Field::kind:
    case Field::image:
    case Field::total:
    case Field::per_pod:
    case Field::per_container:
    case Field::per_container_limit: break;
  }
  return dotted(pointer);
}

Reading reading_of(JsonView node, Field field, const std::string& key, std::string pointer) {
  std::string name = spoken_name(field, key, pointer);
  return {.pointer = std::move(pointer),
          .name = std::move(name),
          .value = node.exists() ? written_value(node.scalar()) : absent_value(field)};
}

Reading amount_reading(const Resources& amounts, const std::string& resource, std::string pointer,
                       std::string name) {
  const Quantity amount = amounts.get(resource);
  return {.pointer = std::move(pointer),
          .name = std::move(name),
          .value = {.written = amounts.has(resource), .text = amount.str(resource), .number = amount}};
}

// A service's pod has a wall time only if its queue has serviceWallTime.
bool is_endless_service(const Subject& subject, JsonView pod) {
  return subject.is_service() && !pod.at(subject.kind.wall_time).exists();
}

// Where the kind keeps a field, or else where each object that it wraps does.
Strings patterns_of(const Kind& kind, JsonView object, std::string Kind::* field) {
  if (!(kind.*field).empty()) {
    return {kind.*field};
  }
  Strings patterns;
  visit_with_wrapped(kind, object, [&](const Kind& wrapped, const std::string& pointer) {
    if (!(wrapped.*field).empty()) {
      patterns.push_back(pointer + wrapped.*field);
    }
  });
  return patterns;
}

// Beside Kueue, its label gives a wall time to a kind that has none.
Strings wall_time_patterns(const Subject& subject, JsonView object) {
  return subject.kind.wall_time.empty() && subject.is_under_kueue()
             ? Strings{label_pointer("", max_exec_time_label)}
             : patterns_of(subject.kind, object, &Kind::wall_time);
}

// Explains a wall time that is longer than any deadline in the manifest.
std::string sum_text(const Workload& workload) {
  const auto restarts = read_restarts(*workload.kind, workload.object);
  Strings parts;
  if (std::ranges::any_of(workload.pod_sets, [](const PodSet& set) { return set.phases != 0; })) {
    parts.emplace_back("all stages");
  }
  if (restarts != 0) {
    parts.push_back(restarts ? fmt::format("{} restart{}", *restarts, *restarts == 1 ? "" : "s")
                             : "unlimited restarts");
  }
  return parts.empty() ? "" : " over " + listing(parts, "and");
}

bool visit_wall_time(const FieldSource& source, const ReadingVisitor& visit) {
  const Subject& subject = source.subject;
  const JsonView object = source.workload.object;
  const Strings patterns = wall_time_patterns(subject, object);
  if (is_endless_service(subject, object) || subject.has_wall_time_elsewhere() || patterns.empty()) {
    return false;
  }
  const auto wall_time = read_wall_time(subject.kind, object, subject.is_under_kueue());
  const std::string sum = sum_text(source.workload);
  visit({.pointer = subject.submitted_pointer(patterns.front()),
         .name = spoken_name(Field::wall_time, "", "") + sum,
         .value = wall_time ? FieldValue{.written = true,
                                         .text = std::to_string(wall_time->count()),
                                         .number = Quantity::whole(wall_time->count())}
                            : absent_value(Field::wall_time),
         .is_sum = !sum.empty()});
  return true;
}

// A restart of the whole workload is a retry too.
Strings retry_patterns(const Kind& kind, JsonView object) {
  Strings patterns = patterns_of(kind, object, &Kind::retries);
  if (!kind.restarts.pointer.empty() && object.at(kind.restarts.pointer).exists()) {
    patterns.push_back(kind.restarts.pointer);
  }
  return patterns;
}

void visit_unlimited_restarts(const FieldSource& source, const ReadingVisitor& visit) {
  for (const FieldTest& test : source.subject.kind.restarts.unlimited_when) {
    if (test.holds_for(source.workload.object)) {
      visit({.pointer = source.subject.kind.restarts.pointer,
             .name = fmt::format("the number of retries, with {},", test.equals),
             .value = {.written = true,
                       .text = "unlimited",
                       .number = Quantity::whole(std::numeric_limits<std::int32_t>::max())}});
      return;
    }
  }
}

Readings read_containers(const FieldSource& source, Field field, const std::string& resource) {
  const Subject& subject = source.subject;
  const JsonView object = source.workload.object;
  const bool is_limit = field == Field::per_container_limit;
  const ContainerDefaults defaults = subject.cluster.container_defaults(subject.identity.ns);
  Readings readings;
  for (const PodSet& set : source.workload.pod_sets) {
    for (const std::string& pointer : container_pointers(object, set.spec_pointer())) {
      const JsonView container = object.at(pointer);
      Resources amounts =
          is_limit ? read_resources(container["resources"]["limits"]) : container_requests(container);
      const bool written = amounts.has(resource);
      const bool by_limit = is_limit || (written && !container["resources"]["requests"][resource].exists());
      amounts.fill_from(is_limit ? defaults.limits : defaults.requests);
      readings.push_back(
          amount_reading(amounts, resource,
                         subject.submitted_pointer(child_pointer(
                             pointer + (by_limit ? "/resources/limits" : "/resources/requests"), resource)),
                         fmt::format("the {} {} of container {}", resource, is_limit ? "limit" : "request",
                                     container["name"].text())));
      readings.back().value.written = written;
    }
  }
  return readings;
}

Readings read_images(const FieldSource& source) {
  const JsonView object = source.workload.object;
  Readings readings;
  for (const PodSet& set : source.workload.pod_sets) {
    const JsonView spec = object.at(set.pointer)["spec"];
    for (const std::string_view list : {"initContainers", "containers", "ephemeralContainers"}) {
      std::size_t index = 0;
      for (const JsonView container : spec[list].items()) {
        readings.push_back(
            {.pointer = concat({source.subject.template_pointer, set.pointer, "/spec/", list, "/",
                                std::to_string(index++), "/image"}),
             .name = concat({"the image of container ", container["name"].text()}),
             .value = {.written = container["image"].exists(), .text = container["image"].str()}});
      }
    }
  }
  return readings;
}

Readings read_pod_sets(const FieldSource& source, Field field, const std::string& key) {
  Readings readings;
  for (const PodSet& set : source.workload.pod_sets) {
    const std::string spec = source.subject.submitted_pointer(set.spec_pointer());
    if (!set.has_template) {
      continue;
    }
    if (field == Field::per_pod) {
      readings.push_back(
          amount_reading(set.per_pod, key, spec + "/containers/0/resources", "each pod's " + key));
    } else if (field == Field::node_selector) {
      const auto index = static_cast<std::size_t>(&set - source.workload.pod_sets.data());
      const bool has_own = source.own_demands != nullptr && index < source.own_demands->size();
      const Labels& selector = (has_own ? (*source.own_demands)[index] : set.demands).selector;
      const auto found = selector.find(key);
      readings.push_back(reading_of(found == selector.end() ? Value() : Value(found->second), field, key,
                                    child_pointer(spec + "/nodeSelector", key)));
    } else {
      readings.push_back(reading_of(source.workload.object.at(set.spec_pointer())["priorityClassName"], field,
                                    key, spec + "/priorityClassName"));
    }
  }
  return readings;
}

// Only Kueue reads its label, and Kueue takes an empty label for none. In every other case the pods' own
// class decides.
Readings read_priority_classes(const FieldSource& source) {
  const JsonView label = source.workload.object["metadata"]["labels"][priority_class_label];
  if (!source.subject.policy.kueue.on || label.scalar().empty()) {
    return read_pod_sets(source, Field::priority_class, "");
  }
  return {reading_of(label, Field::priority_class, "",
                     source.subject.submitted_pointer(label_pointer("", priority_class_label)))};
}

bool visit_submitted_field(const FieldSource& source, const std::string& pattern,
                           const ReadingVisitor& visit) {
  if (source.subject.origin == Origin::template_child || source.subject.origin == Origin::wrapper_child) {
    return false;
  }
  const JsonView root =
      source.subject.template_owner.exists() ? source.subject.template_owner : source.workload.object;
  visit_pointers(root, pattern, [&](const std::string& pointer) {
    visit(reading_of(root.at(pointer), Field::field, pattern, pointer));
  });
  return true;
}

}  // namespace

bool points_at_image(std::string_view pointer) { return pointer.ends_with("/image"); }

Field effective_field(const Subject& subject, Field field) {
  return field == Field::max_exec_time && !subject.is_under_kueue() ? Field::wall_time : field;
}

bool visit_field_pointers(const Subject& subject, JsonView object, Field field, const std::string& key,
                          const PointerVisitor& visit) {
  const auto at = [&visit](const std::string& pointer) {
    visit(pointer);
    return true;
  };
  const auto at_each = [&](const Strings& patterns) {
    std::ranges::for_each(patterns,
                          [&](const std::string& pattern) { visit_pointers(object, pattern, visit); });
    return !patterns.empty();
  };
  const auto in_each_template = [&](std::string_view pattern) {
    for (std::string& pointer : template_pointers(subject.kind, object)) {
      visit_pointers(object, pointer.append(pattern), visit);
    }
    return true;
  };
  const bool is_kueue_label = effective_field(subject, field) == Field::max_exec_time;
  if (is_wall_time(field) && ((is_kueue_label ? subject.is_service() : is_endless_service(subject, object)) ||
                              (field != Field::pod_wall_time && subject.has_wall_time_elsewhere()))) {
    return false;
  }
  switch (effective_field(subject, field)) {
    case Field::wall_time: return at_each(wall_time_patterns(subject, object));
    case Field::retries: return at_each(retry_patterns(subject.kind, object));
    case Field::ttl: return at_each(patterns_of(subject.kind, object, &Kind::ttl));
    case Field::pod_wall_time: return in_each_template("/spec/activeDeadlineSeconds");
    case Field::max_exec_time: return at(label_pointer("", max_exec_time_label));
    case Field::labels: return at(label_pointer("", key));
    case Field::annotations: return at(annotation_pointer("", key));
    case Field::pod_labels: return in_each_template(label_pointer("", key));
    case Field::node_selector: return in_each_template(child_pointer("/spec/nodeSelector", key));
    case Field::pod_field: return in_each_template(key);
    case Field::field: return subject.origin == Origin::person && at_each({key});
    case Field::priority_class:
      return subject.policy.kueue.on ? at(label_pointer("", priority_class_label))
                                     : in_each_template("/spec/priorityClassName");
    case Field::pods:
    case Field::kind:
    case Field::image:
    case Field::total:
    case Field::per_pod:
    case Field::per_container:
    case Field::per_container_limit: break;
  }
  return false;
}

bool visit_readings(const FieldSource& source, Field field, const std::string& key,
                    const ReadingVisitor& visit) {
  const Subject& subject = source.subject;
  const Workload& workload = source.workload;
  const auto visit_all = [&visit](const Readings& readings) {
    std::ranges::for_each(readings, std::cref(visit));
  };
  if (field == Field::retries) {
    visit_unlimited_restarts(source, visit);
  }
  switch (effective_field(subject, field)) {
    case Field::wall_time: return visit_wall_time(source, visit);
    case Field::field: return visit_submitted_field(source, key, visit);
    case Field::image: visit_all(read_images(source)); break;
    case Field::per_container:
    case Field::per_container_limit: visit_all(read_containers(source, field, key)); break;
    case Field::per_pod:
    case Field::node_selector: visit_all(read_pod_sets(source, field, key)); break;
    case Field::priority_class: visit_all(read_priority_classes(source)); break;
    case Field::kind:
      visit({.pointer = "/kind",
             .name = "the kind",
             .value = {.written = true, .text = subject.identity.submitted_kind}});
      break;
    case Field::pods:
      visit(amount_reading({{"", Quantity::whole(workload.pods)}}, "",
                           subject.submitted_pointer("/spec/parallelism"), "the number of pods"));
      break;
    case Field::total:
      visit(amount_reading(workload.total, key, size_pointer(subject, workload), "the total " + key));
      break;
    case Field::pod_wall_time:
    case Field::max_exec_time:
    case Field::retries:
    case Field::ttl:
    case Field::labels:
    case Field::annotations:
    case Field::pod_labels:
    case Field::pod_field:
      return visit_field_pointers(subject, workload.object, field, key, [&](const std::string& pointer) {
        visit(reading_of(workload.object.at(pointer), field, key, subject.submitted_pointer(pointer)));
      });
  }
  return true;
}

}  // namespace queuegate
