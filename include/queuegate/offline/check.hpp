#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/decide/decide.hpp"
#include "queuegate/manifest/document.hpp"
#include "queuegate/manifest/value_count.hpp"
#include "queuegate/offline/result.hpp"

// What the API server and the webhook together would say to a manifest. No I/O, and nothing is reserved.
namespace queuegate::offline {

struct Submitter {
  // For a manifest that names none. Empty if none was given, which stands for "default".
  std::string ns;
  std::string user;
  Strings groups;

  // With the groups that the API server adds for an impersonated user.
  [[nodiscard]] Submitter authenticated() const;
  [[nodiscard]] std::string namespace_of(JsonView object) const;
};

// A last word on a judgement, such as that of the nodes.
using Amendment = std::function<void(Decision&)>;

// Adds a problem for each document without a kind or an apiVersion, and takes it out.
void require_types(Documents& documents);

// The documents of a request's body, under the names that Helm gave them, each with a kind.
Documents read_manifests(std::string_view bytes, const std::string& file_name, ValueCount count = {});

Result check_document(const DecisionContext& context, const Submitter& submitter, const Document& document,
                      const Amendment& amend = {});

// The whole output of `check -o json`.
std::string results_json(const std::vector<Result>& results);

}  // namespace queuegate::offline
