#include "queuegate/server/certificates/files.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/manifest/files.hpp"

namespace queuegate::server {
namespace {

net::Certificates certificates_in(const std::string& path, const std::string& pem) {
  net::Certificates certificates = net::Certificate::parse_all(pem);
  if (certificates.empty()) {
    throw Failure(fmt::format("{}: not a certificate in PEM form", path));
  }
  return certificates;
}

std::string authorities_beside(const std::string& certificate_path) {
  const auto path = std::filesystem::path(certificate_path).replace_filename("ca.crt");
  try {
    return read_file(path.string());
  } catch (const Failure&) {
    return {};
  }
}

template <typename Load>
void reload_and_log(Load load, const std::string& path, std::string& last_problem) {
  try {
    if (load()) {
      log(Level::info, "certificate reloaded", {{"file", path}});
    }
    last_problem.clear();
  } catch (const Failure& failure) {
    if (std::exchange(last_problem, failure.what()) != failure.what()) {
      log(Level::warning, "certificate not reloaded; the last good one stays", {{"error", last_problem}});
    }
  }
}

}  // namespace

CertificateFiles::CertificateFiles(std::string certificate_path, std::string key_path, net::Tls& tls)
    : certificate_path_(std::move(certificate_path)), key_path_(std::move(key_path)), tls_(tls) {
  load();
}

void CertificateFiles::refresh() {
  const std::scoped_lock lock(mutex_);
  reload_and_log([this] { return load(); }, certificate_path_, last_problem_);
}

bool CertificateFiles::load() {
  Contents contents{.certificate = read_file(certificate_path_),
                    .key = read_file(key_path_),
                    .authorities = authorities_beside(certificate_path_)};
  if (contents == loaded_) {
    return false;
  }
  net::Certificates chain = certificates_in(certificate_path_, contents.certificate);
  const auto key = net::PrivateKey::parse(contents.key);
  if (!key) {
    throw Failure(fmt::format("{}: not a private key in PEM form without a passphrase", key_path_));
  }
  if (!chain.front().belongs_to(*key)) {
    throw Failure(fmt::format("{}: not the key of the certificate {}", key_path_, certificate_path_));
  }
  net::Certificates authorities = net::Certificate::parse_all(contents.authorities);
  authorities.insert(authorities.end(), chain.begin() + 1, chain.end());
  tls_.set_identity({.chain = std::move(chain), .key = *key, .authorities = std::move(authorities)});
  loaded_ = std::move(contents);
  return true;
}

ClientAuthorityFile::ClientAuthorityFile(std::string path, net::Tls& tls)
    : path_(std::move(path)), tls_(tls) {
  load();
}

void ClientAuthorityFile::refresh() {
  const std::scoped_lock lock(mutex_);
  reload_and_log([this] { return load(); }, path_, last_problem_);
}

bool ClientAuthorityFile::load() {
  std::string pem = read_file(path_);
  if (pem == loaded_) {
    return false;
  }
  tls_.set_client_authorities(certificates_in(path_, pem));
  loaded_ = std::move(pem);
  return true;
}

}  // namespace queuegate::server
