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

// Makes the policy out of its files, Kueue's objects and the queues of earlier policies, and makes the
// policy again when any of these changes. Safe to share between threads.
//
// A file that had documents and now has none counts as broken, and so does a policy that has lost all its
// documents. A failed `render > site.yaml` leaves such a file, and taking the file at its word would lift
// every limit.
class PolicySource {
 public:
  using Publish = std::function<void(const PolicyPtr&)>;

  // Throws Failure if the files are broken. `kueue_is_served` is asked only if the files refer to
  // something that Kueue's objects could supply.
  PolicySource(Strings paths, const KueueCache& kueue, const std::function<bool()>& kueue_is_served,
               Publish publish);

  [[nodiscard]] PolicyPtr policy() const;

  // One thread calls this a few times a second.
  void follow_files();
  // Any thread may call this.
  void follow_kueue();

  // These take the definitions of queues. A remembered queue drains, unless a live queue replaces it.
  void remember_queues(Strings definitions);
  void forget_queues(const Strings& definitions);

  // The files that have documents. The leader stores their names, for replicas that start later.
  [[nodiscard]] Strings files_in_use() const;
  void remember_files(Strings files);
  // False if this replica started on empty files, though what it was told to remember shows that the site had
  // a policy. There is no last good policy then, and the replica must decide nothing until the files are
  // back.
  [[nodiscard]] bool is_usable() const { return usable_; }

  [[nodiscard]] std::uint64_t reloads() const { return reloads_; }
  [[nodiscard]] std::uint64_t reload_failures() const { return reload_failures_; }
  [[nodiscard]] bool broken() const { return broken_ || !usable_; }

 private:
  [[nodiscard]] LoadedPolicy load(const Documents& files, const KueueCache::Contents& kueue) const;
  void rebuild();
  void adopt(PolicyPtr policy);
  void check_usable();
  void log_new_problems(const Problems& problems);

  const Strings paths_;
  const KueueCache& kueue_;
  const Publish publish_;
  FileChanges changes_;

  mutable std::mutex mutex_;
  Documents files_;
  // Newer files that do not load. Each rebuild tries them, since Kueue may yet supply what they lack.
  std::optional<Documents> newer_files_;
  Strings earlier_queues_;
  // These files had documents under an earlier leader. The list is dropped once the files are found in order.
  Strings earlier_files_;
  std::uint64_t kueue_revision_ = 0;
  std::set<std::string> logged_problems_;
  PolicyPtr policy_;

  std::atomic<std::uint64_t> reloads_ = 0;
  std::atomic<std::uint64_t> reload_failures_ = 0;
  std::atomic<bool> broken_ = false;
  std::atomic<bool> usable_ = true;
};

}  // namespace queuegate::controller
