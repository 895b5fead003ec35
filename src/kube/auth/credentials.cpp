#include "auth/credentials.hpp"

#include <fmt/format.h>

#include <mutex>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/runtime/clock.hpp"
#include "queuegate/manifest/files.hpp"

namespace queuegate::kube {
namespace {

constexpr Seconds reread_interval{60};

class FileCredentials final : public Credentials {
 public:
  explicit FileCredentials(CredentialFiles files) : files_(std::move(files)), identity_(read()) {}

  Identity current(const Timeout& /*timeout*/) override {
    const std::scoped_lock lock(mutex_);
    if (system_clock().steady() >= next_read_) {
      try {
        identity_ = read();
        next_read_ = system_clock().steady() + reread_interval;
      } catch (const Failure&) {
        // A file may be missing for a moment while it is replaced.
        return identity_;
      }
    }
    return identity_;
  }

  void refused(const Identity& /*identity*/) override {
    const std::scoped_lock lock(mutex_);
    next_read_ = {};
  }

 private:
  [[nodiscard]] Identity read() const {
    Identity identity = files_.written;
    if (!files_.token.empty()) {
      identity.token = trim(read_whole_file(files_.token, "the token file"));
      if (identity.token.empty()) {
        throw Failure(fmt::format("the token file {} is empty", files_.token));
      }
    }
    if (!files_.certificate.empty()) {
      identity.certificate_pem = read_whole_file(files_.certificate, "the client certificate");
    }
    if (!files_.key.empty()) {
      identity.key_pem = read_whole_file(files_.key, "the client key");
    }
    return identity;
  }

  const CredentialFiles files_;
  std::mutex mutex_;
  Identity identity_;
  SteadyTime next_read_ = system_clock().steady() + reread_interval;
};

}  // namespace

std::string read_whole_file(const std::string& path, std::string_view what) {
  try {
    return read_file(path);
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{} ({})", failure.what(), what));
  }
}

std::shared_ptr<Credentials> file_credentials(CredentialFiles files) {
  return std::make_shared<FileCredentials>(std::move(files));
}

std::shared_ptr<Credentials> fixed_credentials(Identity identity) {
  return file_credentials({.written = std::move(identity)});
}

}  // namespace queuegate::kube
