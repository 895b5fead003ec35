#include "queuegate/manifest/files.hpp"

#include <algorithm>
#include <iterator>

#include "queuegate/policy/load/load.hpp"

namespace queuegate {
namespace {

Strings without_tests(const std::string& path) {
  Strings files = manifest_files(path);
  std::erase_if(files, [&path](const std::string& file) {
    return ("/" + file.substr(std::min(path.size(), file.size()))).find("/tests/") != std::string::npos;
  });
  return files;
}

}  // namespace

Documents read_policy_documents(const Strings& paths) {
  Documents all;
  for (const std::string& path : paths) {
    try {
      Documents read = read_paths(without_tests(path));
      std::ranges::move(read.documents, std::back_inserter(all.documents));
      std::ranges::move(read.problems, std::back_inserter(all.problems));
    } catch (const Failure& failure) {
      all.problems.push_back({.message = failure.what()});
    }
  }
  return all;
}

}  // namespace queuegate
