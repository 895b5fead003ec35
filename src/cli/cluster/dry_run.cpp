#include "cluster/dry_run.hpp"

#include <algorithm>

#include "queuegate/manifest/document.hpp"
#include "queuegate/workload/stamps.hpp"
#include "queuegate/workload/workload.hpp"

namespace queuegate::cli {
namespace {

constexpr std::size_t most_dry_runs = 20;

// The text of a Warning header, which looks like `299 - "text"`.
std::string warning_text(std::string_view header) {
  std::string text;
  for (std::size_t at = header.find('"') + 1; at < header.size() && header[at] != '"'; ++at) {
    at += header[at] == '\\' && at + 1 < header.size() ? 1 : 0;
    text += header[at];
  }
  return text;
}

void add_answer(Value& result, const kube::Response& response) {
  Strings messages;
  std::ranges::transform(response.warnings, std::back_inserter(messages), warning_text);
  const Value answer = response.json();
  if (response.ok()) {
    const bool waits =
        std::ranges::any_of(messages, [](const std::string& text) { return text.starts_with("held:"); });
    result.put("verdict", waits ? "hold" : "allow");
    result.put("queue", label_of(answer, queue_label));
    result.put("flavors", annotation_of(answer, stamp::flavors));
    if (annotation_of(answer, stamp::user).empty() && label_of(answer, queue_label).empty()) {
      messages.emplace_back("it goes to no queue");
    }
  } else {
    constexpr std::string_view denial = "denied the request:";
    const std::string message = answer["message"].exists() ? answer["message"].str() : response.problem();
    const std::size_t denied = message.find(denial);
    result.put("verdict", denied == std::string::npos ? "error" : "deny");
    messages.emplace(messages.begin(),
                     denied == std::string::npos ? message : trim(message.substr(denied + denial.size())));
  }
  result.put("messages", messages);
}

Value dry_run_one(const ClusterView& cluster, JsonView object, const std::string& default_ns) {
  const std::string_view own_ns = object["metadata"]["namespace"].text();
  const std::string ns = own_ns.empty() ? default_ns : std::string(own_ns);
  Value result = Value::object({{"kind", object["kind"].text()},
                                {"name", display_name(object)},
                                {"namespace", ns},
                                {"verdict", "skip"}});
  const std::string_view api_version = object["apiVersion"].text();
  const status::SiteKinds kinds = cluster.kinds(is_dns_subdomain(ns) ? ns : cluster.ns());
  const Kind* kind = kinds.find(group_of(api_version), object["kind"].text());
  if (kind == nullptr) {
    result.put("messages", Strings{"not a kind of workload that this page knows"});
    return result;
  }
  ApiResource api = kind->api;
  const std::string_view version = api_version.substr(api_version.find('/') + 1);
  if (!is_dns_subdomain(ns) || !is_dns_subdomain(version)) {
    result.put("verdict", "error");
    result.put("messages", Strings{"its namespace or apiVersion is not valid"});
    return result;
  }
  api.version = version;
  add_answer(result,
             cluster.client().post(kube::path_of(api, ns) + "?dryRun=All&fieldValidation=Strict", object));
  return result;
}

}  // namespace

Value dry_run(const ClusterView& cluster, std::string_view manifest, const std::string& ns) {
  const Documents read = read_documents(manifest, "manifest");
  Strings problems;
  std::ranges::transform(read.problems, std::back_inserter(problems), &Problem::str);
  if (problems.empty() && read.documents.empty()) {
    problems.emplace_back("the manifest has no documents");
  }
  if (read.documents.size() > most_dry_runs) {
    problems.push_back("this page takes at most " + std::to_string(most_dry_runs) +
                       " documents; use queuegate check");
  }
  Value results = Value::array();
  for (std::size_t index = 0; problems.empty() && index < read.documents.size(); ++index) {
    results.push(dry_run_one(cluster, read.documents[index].object, ns));
  }
  return Value::object({{"problems", problems}, {"results", results}});
}

}  // namespace queuegate::cli
