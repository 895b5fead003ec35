#pragma once

#include <mutex>
#include <optional>
#include <string>

#include "queuegate/net/tls.hpp"

// Certificates that another program renews. Each constructor reads its files, and throws Failure if the files
// are unusable. Any thread may call refresh(), which logs an unusable change once and keeps the last good
// certificates.
namespace queuegate::server {

// A certificate and its key, with the ca.crt beside them if that file exists.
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
  // Returns true if the files had changed.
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
