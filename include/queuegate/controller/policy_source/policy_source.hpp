#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <optional>
#include <set>

#include "queuegate/controller/policy_source/file_changes.hpp"
#include "queuegate/controller/policy_source/kueue_cache.hpp"
#include "queuegate/policy/load/load.hpp"

namespace queuegate::controller {

// Makes the policy out of its files, Kueue's objects and the queues of earlier policies, and makes it again
// when one of them changes. Safe to share between threads.
class PolicySource {
 public:
  using Publish = std::function<void(const PolicyPtr&)>;

  // Throws Failure if the files are broken. `kueue_is_served` is asked only if they refer to something
  // that Kueue's objects could supply.
  PolicySource(Strings paths, const KueueCache& kueue, const std::function<bool()>& kueue_is_served,
               Publish publish);

  [[nodiscard]] PolicyPtr policy() const;

  // For one thread, a few times a second.
  void follow_files();
  void follow_kueue();

  // Definitions, which are loaded as draining unless a live queue replaces them.
  void remember_queues(Strings definitions);
  void forget_queues(const Strings& definitions);

  [[nodiscard]] std::uint64_t reloads() const { return reloads_; }
  [[nodiscard]] std::uint64_t reload_failures() const { return reload_failures_; }
  [[nodiscard]] bool broken() const { return broken_; }

 private:
  [[nodiscard]] LoadedPolicy load(const Documents& files, const KueueCache::Contents& kueue) const;
  void rebuild();
  void adopt(PolicyPtr policy);
  void log_new_problems(const Problems& problems);

  const Strings paths_;
  const KueueCache& kueue_;
  const Publish publish_;
  FileChanges changes_;

  mutable std::mutex mutex_;
  Documents files_;
  // Newer files that do not load. They are tried at each rebuild, since Kueue may yet supply what they lack.
  std::optional<Documents> newer_files_;
  Strings earlier_queues_;
  std::uint64_t kueue_revision_ = 0;
  std::set<std::string> logged_problems_;
  PolicyPtr policy_;

  std::atomic<std::uint64_t> reloads_ = 0;
  std::atomic<std::uint64_t> reload_failures_ = 0;
  std::atomic<bool> broken_ = false;
};

}  // namespace queuegate::controller
