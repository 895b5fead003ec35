#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "queuegate/decide/decide.hpp"

namespace queuegate::offline {

// A finding and the line of the manifest that it is about.
struct LocatedFinding {
  Finding finding;
  int line = 0;
};

// The answer for one document.
struct Result {
  Position position;
  std::string kind;
  std::string ns;
  std::string name;
  Verdict verdict = Verdict::skip;
  std::string queue;
  Strings flavors;
  std::int64_t pods = 0;
  Resources total;
  std::optional<Money> cost;
  std::vector<LocatedFinding> remarks;
  // As it was written, with the edits unless it is refused, and the JSON Patch that makes those.
  Value manifest;
  Value patch = Value::array();
  // What it would be charged as.
  std::optional<ChargeRequest> charge_request;

  [[nodiscard]] Findings findings() const;
};

struct Tally {
  // Every document that is not skipped.
  std::size_t checked = 0;
  std::size_t refused = 0;
  std::size_t held = 0;
  std::size_t skipped = 0;
  std::size_t warnings = 0;

  void count(const Result& result);
  Tally& operator+=(const Tally& other);
};

// An entry of `check -o json`.
Value to_json(const Result& result);
// The reverse, without the manifest and the claim. Nothing if it is not such an entry.
std::optional<Result> result_from_json(JsonView entry);

}  // namespace queuegate::offline
