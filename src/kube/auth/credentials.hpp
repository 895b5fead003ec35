#pragma once

#include <memory>
#include <string>

#include "auth/exec_plugin.hpp"
#include "queuegate/kube/client/connection.hpp"

namespace queuegate::kube {

// Throws a Failure whose message describes the file as `what`.
std::string read_whole_file(const std::string& path, std::string_view what);

// The paths of the files whose contents replace the matching parts of `written`. An unused path is empty.
struct CredentialFiles {
  Identity written;
  std::string token;
  std::string certificate;
  std::string key;
};

// Reads the files now, and again every minute and after a 401, since credentials rotate. Throws Failure.
std::shared_ptr<Credentials> file_credentials(CredentialFiles files);

// Runs the plugin when first asked, when the identity has expired, and after a 401.
std::shared_ptr<Credentials> exec_credentials(ExecPlugin plugin);

}  // namespace queuegate::kube
