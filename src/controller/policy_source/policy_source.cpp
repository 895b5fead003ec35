#include "queuegate/controller/policy_source/policy_source.hpp"

#include <algorithm>
#include <filesystem>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/policy/kueue/api.hpp"

namespace queuegate::controller {
namespace {

constexpr const char* how_to_empty =
    "put the documents back; to drop them on purpose, delete the file, or leave a Settings document in the "
    "policy's last file";

Strings files_with_documents(const Documents& documents) {
  std::set<std::string> files;
  for (const Document& document : documents.documents) {
    files.insert(document.start.file);
  }
  return {files.begin(), files.end()};
}

// Reports the earlier files that are still there but are empty now. A file that was deleted is an ordinary
// edit, unless no document is left at all.
Problems emptied_files(const Documents& now, const Strings& earlier_files, bool had_policy) {
  Problems problems;
  const Strings files = files_with_documents(now);
  for (const std::string& file : earlier_files) {
    if (std::error_code unknown; !contains(files, file) && std::filesystem::exists(file, unknown)) {
      problems.push_back({.position = {.file = file},
                          .message = "the file had documents, and now has none",
                          .fix = how_to_empty});
    }
  }
  if (problems.empty() && files.empty() && had_policy) {
    problems.push_back({.message = "the policy had documents, and now has none", .fix = how_to_empty});
  }
  return problems;
}

}  // namespace

PolicySource::PolicySource(Strings paths, const KueueCache& kueue,
                           const std::function<bool()>& kueue_is_served, Publish publish)
    : paths_(std::move(paths)),
      kueue_(kueue),
      publish_(std::move(publish)),
      changes_(paths_),
      files_(read_policy_documents(paths_)) {
  const LoadedPolicy alone = load(files_, {});
  if (alone.policy) {
    log_new_problems(alone.problems);
    adopt(alone.policy);
    return;
  }
  KueueCache::Contents yet_to_come;
  for (const ApiResource& api : kueue_policy_resources()) {
    yet_to_come.known_kinds.push_back(api.kind);
  }
  const LoadedPolicy beside_kueue = load(files_, yet_to_come);
  if (!beside_kueue.policy || !kueue_is_served()) {
    Strings lines;
    std::ranges::transform(alone.problems, std::back_inserter(lines), &Problem::str);
    throw Failure("the policy does not load:\n" + join(lines, "\n"));
  }
  adopt(beside_kueue.policy);
}

PolicyPtr PolicySource::policy() const {
  const std::scoped_lock lock(mutex_);
  return policy_;
}

void PolicySource::follow_files() {
  if (!changes_.poll()) {
    return;
  }
  Documents files = read_policy_documents(paths_);
  if (!changes_.undisturbed()) {
    changes_.distrust();
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (!has_error(files.problems)) {
    std::ranges::move(emptied_files(files, files_with_documents(files_), !files_.documents.empty()),
                      std::back_inserter(files.problems));
  }
  newer_files_ = std::move(files);
  logged_problems_.clear();
  rebuild();
  if (newer_files_) {
    log(Level::error, "the policy does not load, and the last good one stays");
    ++reload_failures_;
  }
}

void PolicySource::follow_kueue() {
  const std::scoped_lock lock(mutex_);
  if (kueue_revision_ != kueue_.revision()) {
    rebuild();
  }
}

void PolicySource::remember_queues(Strings definitions) {
  const std::scoped_lock lock(mutex_);
  if (definitions != earlier_queues_) {
    earlier_queues_ = std::move(definitions);
    rebuild();
  }
}

void PolicySource::forget_queues(const Strings& definitions) {
  const std::set<std::string_view> ended(definitions.begin(), definitions.end());
  const std::scoped_lock lock(mutex_);
  if (std::erase_if(earlier_queues_, [&](const std::string& queue) { return ended.contains(queue); }) > 0) {
    rebuild();
  }
}

Strings PolicySource::files_in_use() const {
  const std::scoped_lock lock(mutex_);
  return files_with_documents(files_);
}

void PolicySource::remember_files(Strings files) {
  // The earlier leader may have had other --policy paths, whose files this replica does not read.
  std::erase_if(files, [this](const std::string& file) {
    return std::ranges::none_of(paths_, [&](const std::string& path) {
      return file == path || file.starts_with(path.ends_with('/') ? path : path + "/");
    });
  });
  const std::scoped_lock lock(mutex_);
  earlier_files_ = std::move(files);
  check_usable();
}

void PolicySource::check_usable() {
  const Problems problems = emptied_files(files_, earlier_files_, !earlier_queues_.empty());
  if (problems.empty()) {
    earlier_files_.clear();
  }
  if (usable_.exchange(problems.empty()) && !problems.empty()) {
    log(Level::error, "the site had a policy that the files lack, so this replica decides nothing",
        {{"at", problems.front().position.file}, {"cause", problems.front().message}, {"fix", how_to_empty}});
  }
}

LoadedPolicy PolicySource::load(const Documents& files, const KueueCache::Contents& kueue) const {
  Documents all = files;
  all.documents.insert(all.documents.end(), kueue.documents.begin(), kueue.documents.end());
  return load_policy(all, {.served_kueue_kinds = kueue.known_kinds, .earlier_queues = earlier_queues_});
}

void PolicySource::rebuild() {
  kueue_revision_ = kueue_.revision();
  const KueueCache::Contents kueue = kueue_.contents();
  LoadedPolicy loaded = load(newer_files_ ? *newer_files_ : files_, kueue);
  log_new_problems(loaded.problems);
  const bool takes_new_files = loaded.policy && newer_files_;
  if (takes_new_files) {
    files_ = std::move(*newer_files_);
    newer_files_.reset();
  } else if (newer_files_) {
    loaded = load(files_, kueue);
  }
  broken_ = !loaded.policy || newer_files_;
  if (!loaded.policy) {
    return;
  }
  adopt(loaded.policy);
  publish_(policy_);
  check_usable();
  if (takes_new_files) {
    log(Level::info, "reloaded the policy");
    ++reloads_;
  }
}

void PolicySource::adopt(PolicyPtr policy) {
  policy_ = std::move(policy);
  earlier_queues_.clear();
  for (const Queue* queue : all_queues(*policy_)) {
    earlier_queues_.push_back(queue->definition);
  }
}

void PolicySource::log_new_problems(const Problems& problems) {
  std::set<std::string> present;
  for (const Problem& problem : problems) {
    if (!logged_problems_.contains(*present.insert(problem.str()).first)) {
      log(problem.severity == Severity::error ? Level::error : Level::warning, "a problem in the policy",
          {{"at", problem.position.with_column()}, {"cause", problem.message}, {"fix", problem.fix}});
    }
  }
  logged_problems_ = std::move(present);
}

}  // namespace queuegate::controller
