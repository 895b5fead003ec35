#include "queuegate/kube/client/endpoint.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/text/text.hpp"

namespace queuegate::kube {
namespace {

constexpr std::uint16_t https_port = 443;
constexpr std::uint16_t http_port = 80;
constexpr int highest_port = 65535;

[[noreturn]] void refuse_url(std::string_view url, std::string_view cause) {
  throw Failure(fmt::format("the URL '{}' {}; write it as https://HOST:PORT", printable(url), cause));
}

}  // namespace

Endpoint parse_endpoint(std::string_view url) {
  if (url.find('@') != std::string_view::npos) {
    // The message does not quote the URL, which may hold a password.
    throw Failure("a URL with a user name in it is not supported");
  }
  Endpoint endpoint;
  std::string_view rest = url;
  if (const auto mark = rest.find("://"); mark != std::string_view::npos) {
    const auto scheme = rest.substr(0, mark);
    if (scheme != "https" && scheme != "http") {
      refuse_url(url, "is neither https nor http");
    }
    endpoint.tls = scheme == "https";
    rest.remove_prefix(mark + 3);
  }
  std::string_view host = rest.substr(0, rest.find('/'));
  endpoint.prefix = rest.substr(host.size());
  while (endpoint.prefix.ends_with('/')) {
    endpoint.prefix.pop_back();
  }

  endpoint.address.port = endpoint.tls ? https_port : http_port;
  if (const auto colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    const auto port = parse_integer(host.substr(colon + 1));
    if (!port || *port < 1 || *port > highest_port) {
      refuse_url(url, "has a bad port");
    }
    endpoint.address.port = static_cast<std::uint16_t>(*port);
    host = host.substr(0, colon);
  }
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  }
  if (host.empty() || std::ranges::any_of(url, [](unsigned char letter) { return letter <= ' '; })) {
    refuse_url(url, "has no usable host");
  }
  endpoint.address.host = host;
  return endpoint;
}

}  // namespace queuegate::kube
