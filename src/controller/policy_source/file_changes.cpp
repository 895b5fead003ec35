#include "queuegate/controller/policy_source/file_changes.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <utility>

#include "queuegate/manifest/files.hpp"

namespace queuegate::controller {

FileChanges::FileChanges(Strings paths) : paths_(std::move(paths)), seen_(fingerprint()), reported_(seen_) {}

bool FileChanges::poll() {
  const std::string before = std::exchange(seen_, fingerprint());
  return before == seen_ && std::exchange(reported_, seen_) != seen_;
}

std::string FileChanges::fingerprint() const {
  std::string print = "files:";
  try {
    for (const std::string& path : paths_) {
      for (const std::string& file : manifest_files(path)) {
        struct stat status{};
        const bool found = stat(file.c_str(), &status) == 0;
        print += fmt::format("\n{} {} {} {} {}.{}", file, found, status.st_ino, status.st_size,
                             status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
      }
    }
  } catch (const Failure& failure) {
    print += failure.what();
  }
  return print;
}

}  // namespace queuegate::controller
