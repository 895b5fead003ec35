#pragma once

#include <string>

#include "queuegate/base/text/text.hpp"

namespace queuegate::controller {

// Notices edits of a policy's files by polling, which unlike inotify follows a swapped symlink anywhere.
class FileChanges {
 public:
  explicit FileChanges(Strings paths);

  // True once for each change, when the files have not changed again since the last call. A file is
  // thus not read while it is half written.
  bool poll();
  // Whether the files are still as the last poll found them.
  [[nodiscard]] bool undisturbed() const { return fingerprint() == seen_; }
  // The next poll that finds the files unchanged reports the change again.
  void distrust() { reported_.clear(); }

 private:
  [[nodiscard]] std::string fingerprint() const;

  Strings paths_;
  std::string seen_;
  std::string reported_;
};

}  // namespace queuegate::controller
