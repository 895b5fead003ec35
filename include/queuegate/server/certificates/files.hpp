#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "queuegate/net/tls.hpp"

// Certificates that someone else renews. Each class reads its files when it is made, and throws Failure if
// they are unusable. refresh() is safe to call from any thread; it logs a bad change once and keeps what
// was there.
namespace queuegate::server {

// A certificate and its key, with the ca.crt beside them if there is one.
class CertificateFiles {
 public:
  CertificateFiles(std::string certificate_path, std::string key_path, net::Tls& tls);
  void refresh();

 private:
  struct Contents {
    std::string certificate;
    std::string key;
    std::string authorities;
    bool operator==(const Contents&) const = default;
  };
  // True if they had changed.
  bool load();

  std::string certificate_path_;
  std::string key_path_;
  net::Tls& tls_;
  std::mutex mutex_;
  std::optional<Contents> loaded_;
  std::string last_problem_;
};

// The authorities of --client-ca.
class ClientAuthorityFile {
 public:
  ClientAuthorityFile(std::string path, net::Tls& tls);
  void refresh();

 private:
  bool load();

  std::string path_;
  net::Tls& tls_;
  std::mutex mutex_;
  std::optional<std::string> loaded_;
  std::string last_problem_;
};

}  // namespace queuegate::server
