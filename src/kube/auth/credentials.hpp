#pragma once

#include <memory>
#include <string>

#include "auth/exec_plugin.hpp"
#include "queuegate/kube/client/connection.hpp"

namespace queuegate::kube {

// Throws Failure, which names the file as `what`.
std::string read_whole_file(const std::string& path, std::string_view what);

// A file replaces the matching part of `written`. Empty for none.
struct CredentialFiles {
  Identity written;
  std::string token;
  std::string certificate;
  std::string key;
};

// Reads the files now, and again every minute and after a 401, since they rotate. Throws Failure.
std::shared_ptr<Credentials> file_credentials(CredentialFiles files);

// Runs the plugin when first asked, when its answer has expired, and after a 401.
std::shared_ptr<Credentials> exec_credentials(ExecPlugin plugin);

}  // namespace queuegate::kube
