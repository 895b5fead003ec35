#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdint>
#include <limits>

#include "queuegate/manifest/validation/validation.hpp"
#include "queuegate/workload/workload.hpp"
#include "validation/field.hpp"

namespace queuegate::validation {
namespace {

constexpr std::size_t max_label_length = 63;
// The name of a CronJob's Job is 11 characters longer than the CronJob's name.
constexpr std::size_t max_cron_job_name = 52;
constexpr std::size_t generated_suffix = 5;
constexpr std::size_t max_annotation_bytes = std::size_t{256} * 1024;

constexpr const char* label_rule =
    "use at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end";
constexpr const char* name_rule =
    "use lower-case letters, digits, '-' and '.', with a letter or digit at each end";

void check_key(const Field& field, std::string_view key) {
  if (!is_label_key(key)) {
    field.refuse(fmt::format("has the invalid key \"{}\"", key),
                 fmt::format("after an optional domain and '/', {}", label_rule));
  }
}

void check_label_value(const Field& value) {
  if (!is_label_value(value->text())) {
    value.refuse(fmt::format("is {}, which is not a valid label value", value->dump()), label_rule);
  }
}

void check_labels(const Field& labels) {
  for (const auto& [key, value] : labels->members()) {
    if (!is_label_key(key) || !is_label_value(value.text())) {
      check_key(labels[key], key);
      check_label_value(labels[key]);
    }
  }
}

void check_labels_and_annotations(const Field& metadata) {
  check_labels(metadata["labels"]);
  std::size_t bytes = 0;
  for (const auto& [key, value] : metadata.view()["annotations"].members()) {
    std::string lower(key);
    std::ranges::transform(lower, lower.begin(), [](unsigned char letter) { return std::tolower(letter); });
    if (!is_label_key(lower)) {
      check_key(metadata["annotations"][key], key);
    }
    bytes += key.size() + value.text().size();
  }
  if (bytes > max_annotation_bytes) {
    metadata["annotations"].refuse("are larger than 256 KiB", "move the data to a ConfigMap");
  }
}

std::size_t longest_name(const Kind& kind, JsonView object) {
  if (kind.makes_jobs) {
    return max_cron_job_name;
  }
  const bool becomes_label = kind.is_job() && !object["spec"]["manualSelector"].is_true();
  return becomes_label ? max_label_length : std::numeric_limits<std::size_t>::max();
}

void check_names(const Field& metadata, std::size_t longest) {
  const Field name = metadata["name"];
  const Field prefix = metadata["generateName"];
  if (name->text().empty() && prefix->text().empty()) {
    name.refuse("is missing", "add metadata.name or metadata.generateName");
  } else if (!name->text().empty() && !is_dns_subdomain(name->text())) {
    name.refuse(fmt::format("is {}, which is not a valid name", name->dump()), name_rule);
  } else if (name->text().size() > longest) {
    name.refuse(fmt::format("has {} characters", name->text().size()),
                fmt::format("use at most {}", longest));
  }
  if (!prefix->text().empty() &&
      !is_dns_subdomain(prefix->str() + (prefix->text().ends_with('-') ? "a" : ""))) {
    prefix.refuse(fmt::format("is {}, which cannot start a name", prefix->dump()), name_rule);
  }
  if (name->text().empty() &&
      std::min(prefix->text().size() + generated_suffix, max_label_length) > longest) {
    prefix.refuse(fmt::format("has {} characters", prefix->text().size()),
                  fmt::format("use at most {}", longest - generated_suffix));
  }
  const Field ns = metadata["namespace"];
  if (!ns->text().empty() && !is_namespace_name(ns->text())) {
    ns.refuse(fmt::format("is {}, which is not a valid namespace", ns->dump()),
              "use at most 63 lower-case letters, digits and '-'");
  }
}

void check_at_least(const Field& number, std::int64_t least) {
  if (number->integer().value_or(least) < least) {
    number.refuse(fmt::format("is {}, but must be at least {}", number->scalar(), least),
                  "raise it, or leave it out");
  }
}

void check_among(const Field& word, const Strings& allowed) {
  if (!contains(allowed, word->text())) {
    word.refuse(word->exists() ? fmt::format("cannot be {}", word->dump()) : "is missing",
                "write " + listing(allowed, "or"));
  }
}

void check_expression(const Field& expression) {
  const std::string operation = expression["operator"]->str();
  const Field values = expression["values"];
  check_key(expression["key"], expression["key"]->text());
  check_among(expression["operator"], {"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"});
  if (contains({"In", "NotIn"}, operation) && values->size() == 0) {
    values.refuse("must not be empty with " + operation, "list at least one value");
  } else if (contains({"Exists", "DoesNotExist"}, operation) && values->size() > 0) {
    values.refuse("must be empty with " + operation, "remove the values, or use In");
  } else if (contains({"Gt", "Lt"}, operation) && values->size() != 1) {
    values.refuse("must have one value with " + operation, "list exactly one value");
  }
  std::ranges::for_each(values.items(), check_label_value);
}

void check_node_affinity(const Field& spec) {
  const Field terms = spec.at(node_terms_pointer);
  if (terms->size() == 0 && spec->at(parent_pointer(node_terms_pointer)).exists()) {
    terms.refuse("must not be empty", "add a term, or remove the required affinity");
  }
  for (const Field& term : terms.items()) {
    std::ranges::for_each(term["matchExpressions"].items(), check_expression);
  }
}

void check_toleration(const Field& toleration) {
  const Toleration read = Toleration::read(toleration.view());
  if (!read.key.empty()) {
    check_key(toleration["key"], read.key);
  } else if (read.op != "Exists") {
    toleration["key"].refuse("is missing", "name a key, or use the operator Exists");
  }
  if (read.op == "Exists" && !read.value.empty()) {
    toleration["value"].refuse("must be empty with Exists", "remove the value, or use the operator Equal");
  } else {
    check_label_value(toleration["value"]);
  }
  // The operators Gt and Lt are accepted, because newer clusters can enable them.
  if (!contains({"", "Gt", "Lt"}, read.op)) {
    check_among(toleration["operator"], {"Equal", "Exists"});
  }
  if (read.seconds) {
    check_among(toleration["effect"], {"NoExecute"});
  } else if (!read.effect.empty()) {
    check_among(toleration["effect"], {"NoSchedule", "PreferNoSchedule", "NoExecute"});
  }
}

void check_pod_spec(const Field& spec) {
  if (spec["containers"]->size() == 0) {
    spec["containers"].refuse("is missing or empty", "add a container, or check the indentation");
  }
  check_resources(spec);
  check_labels(spec["nodeSelector"]);
  check_node_affinity(spec);
  std::ranges::for_each(spec["tolerations"].items(), check_toleration);
  const Field deadline = spec["activeDeadlineSeconds"];
  check_at_least(deadline, 1);
  if (deadline->integer() > std::numeric_limits<std::int32_t>::max()) {
    deadline.refuse("is too large", "write at most 2147483647");
  }
  for (const Field& name : {spec["priorityClassName"], spec["runtimeClassName"]}) {
    if (!name->text().empty() && !is_dns_subdomain(name->text())) {
      name.refuse(fmt::format("is {}, which is not a valid name", name->dump()), name_rule);
    }
  }
}

void check_template(const Field& pod_template) {
  check_labels_and_annotations(pod_template["metadata"]);
  check_pod_spec(pod_template["spec"]);
}

void check_job_spec(const Field& spec) {
  for (const char* number :
       {"parallelism", "completions", "backoffLimit", "activeDeadlineSeconds", "ttlSecondsAfterFinished"}) {
    check_at_least(spec[number], 0);
  }
  check_template(spec["template"]);
}

void check_service_spec(const Field& spec) {
  check_at_least(spec["replicas"], 0);
  check_template(spec["template"]);
  if (const Field deadline = spec.at("/template/spec/activeDeadlineSeconds"); deadline->exists()) {
    deadline.refuse("is not allowed in a service's template", "remove it, or use a Job");
  }
}

Findings later_errors(const Kind& kind, JsonView object) {
  Findings findings;
  for (const std::string& pointer : template_pointers(kind, object)) {
    check_template({object.at(pointer), pointer, findings});
  }
  for (Finding& finding : findings) {
    finding.severity = Severity::warning;
    finding.message += ", so its pods will be refused";
  }
  return findings;
}

}  // namespace
}  // namespace queuegate::validation

namespace queuegate {

bool is_namespace_name(std::string_view text) {
  return is_dns_subdomain(text) && is_label_value(text) && text.find('.') == std::string_view::npos;
}

Findings value_errors(const Kind& kind, JsonView object) {
  Findings findings;
  const validation::Field root(object, "", findings);
  validation::check_names(root["metadata"], validation::longest_name(kind, object));
  validation::check_labels_and_annotations(root["metadata"]);
  if (kind.is_pod()) {
    validation::check_pod_spec(root["spec"]);
  } else if (kind.is_job() || kind.makes_jobs) {
    validation::check_job_spec(root.at(kind.owned_template)["spec"]);
  } else if (kind.role == Role::template_owner) {
    validation::check_service_spec(root["spec"]);
  } else {
    append(findings, validation::later_errors(kind, object));
  }
  return findings;
}

}  // namespace queuegate
