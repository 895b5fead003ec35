#include <algorithm>
#include <iterator>

#include "built_in_kinds_text.hpp"
#include "load/readers.hpp"

namespace queuegate {
namespace {

ApiResource read_api_resource(const Cursor& at) {
  const Cursor resource = at["resource"];
  if (is_label_value(resource.text()) && resource.exists() && !is_dns_subdomain(resource.text())) {
    resource.complain("a resource's name is in lower case", "copy it from kubectl api-resources");
  }
  return {at["group"].text(), at["version"].text(), at["kind"].text(), resource.text()};
}

PodSetPath read_pod_set_path(const Cursor& at) {
  if (at["atMost"].exists() && at["counts"].items().empty()) {
    at["atMost"].complain("atMost caps the last of the counts, and there is none", "add counts");
  }
  return {.each = at["each"].text(),
          .pod_template = at["template"].text(),
          .counts = at["counts"].texts(),
          .at_most = at["atMost"].text(),
          .when = at["when"]["field"].text(),
          .when_equals = at["when"]["equals"].text(),
          .default_requests = at["defaultRequests"].amounts()};
}

}  // namespace

std::vector<Kind> read_workload_kind(const Cursor& document) {
  const Cursor spec = document["spec"];
  const Cursor finished = spec["finished"];
  if (finished["field"].exists() != finished["values"].exists()) {
    finished.complain("field and values go together in spec.finished", "write both, or use conditions");
  }
  Kind kind{.api = read_api_resource(spec),
            .suspend = spec["suspend"].text(),
            .wall_time = spec["wallTime"].text(),
            .retries = spec["retries"].text(),
            .ttl = spec["ttl"].text(),
            .finished_conditions = finished["conditions"].texts(),
            .state = finished["field"].text(),
            .finished_states = finished["values"].texts(),
            .controllers = spec["controllers"].texts(),
            .source = document.position()};
  for (const Cursor& item : spec["podSets"].items()) {
    kind.pod_sets.push_back(read_pod_set_path(item));
  }
  std::vector<Kind> kinds{kind};
  for (const Cursor& item : spec["via"].items()) {
    kinds.push_back({.api = read_api_resource(item),
                     .role = Role::intermediate_owner,
                     .controllers = kind.controllers,
                     .source = item.position()});
  }
  return kinds;
}

// Every run of `check` reads the built-in kinds. So their file is JSON, which parses far faster than YAML,
// and only a test checks its shape. The chart reads the same file.
const std::vector<Kind>& built_in_kinds() {
  static const std::vector<Kind> kinds = [] {
    std::vector<Kind> read;
    Problems ignored;
    const Value list = parse_json(built_in_kinds_text).value();
    for (const JsonView item : list["items"].items()) {
      const Document document{.object = item, .start = {"built-in kinds"}};
      std::ranges::move(read_workload_kind(Cursor(document, ignored)), std::back_inserter(read));
    }
    return read;
  }();
  return kinds;
}

}  // namespace queuegate
