#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "queuegate/base/text/text.hpp"
#include "queuegate/manifest/document.hpp"

namespace queuegate::controller {

// The specs of the cluster's Kueue objects. Safe to share between threads.
class KueueCache {
 public:
  struct Contents {
    Strings known_kinds;
    std::vector<Document> documents;
  };

  // Each gives true if a policy made of the contents would change.
  bool observe(const std::string& kind, JsonView object);
  bool forget(const std::string& kind, JsonView object);
  // This also marks the kind as known, even if it has no objects.
  bool replace_all(const std::string& kind, const std::vector<Value>& objects);
  bool drop(const std::string& kind);

  // catch_up() takes the result of a list that ran beside the watch, and adds only the objects that are
  // newer. Call removals() before that list. If an object was removed since, the whole result is dropped,
  // because the watch would never remove a revived object again.
  [[nodiscard]] std::uint64_t removals() const;
  bool catch_up(const std::string& kind, const std::vector<Value>& objects, std::uint64_t removals_before);

  [[nodiscard]] std::uint64_t revision() const;
  [[nodiscard]] Contents contents() const;

 private:
  struct Kept {
    Value spec;
    std::string uid;
    std::int64_t generation = 0;
  };
  using Objects = std::map<std::string, Kept>;

  static bool keep(Objects& objects, JsonView object);
  bool note(bool changed);

  mutable std::mutex mutex_;
  std::map<std::string, Objects> kinds_;
  std::uint64_t revision_ = 0;
  std::uint64_t removals_ = 0;
};

}  // namespace queuegate::controller
