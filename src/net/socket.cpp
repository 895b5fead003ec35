#include "queuegate/net/socket.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <limits>
#include <memory>
#include <system_error>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/text/text.hpp"

namespace queuegate::net {
namespace {

using Resolved = std::unique_ptr<addrinfo, decltype(&freeaddrinfo)>;

Resolved resolve_address(const Address& address) {
  const addrinfo hints{.ai_flags = AI_NUMERICSERV, .ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found) != 0) {
    found = nullptr;
  }
  return {found, &freeaddrinfo};
}

void switch_on(const Descriptor& socket, int level, int option) {
  const int enabled = 1;
  setsockopt(socket.number(), level, option, &enabled, sizeof enabled);
}

Descriptor open_socket(const addrinfo& target) {
  Descriptor socket(::socket(target.ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
  switch_on(socket, IPPROTO_TCP, TCP_NODELAY);
  return socket;
}

bool finish_connecting(const Descriptor& socket, SteadyTime deadline) {
  int error = 0;
  socklen_t size = sizeof error;
  return wait_for(socket, Direction::out, deadline) &&
         getsockopt(socket.number(), SOL_SOCKET, SO_ERROR, &error, &size) == 0 && error == 0;
}

Address local_address(const Descriptor& socket) {
  sockaddr_storage storage{};
  socklen_t size = sizeof storage;
  auto* local = reinterpret_cast<sockaddr*>(&storage);
  std::array<char, NI_MAXHOST> host{};
  std::array<char, NI_MAXSERV> port{};
  getsockname(socket.number(), local, &size);
  getnameinfo(local, size, host.data(), host.size(), port.data(), port.size(),
              NI_NUMERICHOST | NI_NUMERICSERV);
  return {.host = host.data(), .port = static_cast<std::uint16_t>(parse_integer(port.data()).value_or(0))};
}

}  // namespace

std::optional<Address> Address::parse(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) {
    return std::nullopt;
  }
  const auto port = parse_integer(text.substr(colon + 1));
  if (!port || *port < 0 || *port > std::numeric_limits<std::uint16_t>::max()) {
    return std::nullopt;
  }
  // Brackets are optional, because a Deployment writes $(POD_IP):8443 for either family.
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  }
  if (host.find_first_of("/[] ") != std::string_view::npos) {
    return std::nullopt;
  }
  return Address{.host = std::string(host.empty() ? "0.0.0.0" : host),
                 .port = static_cast<std::uint16_t>(*port)};
}

std::string Address::str() const {
  return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port)
                                             : fmt::format("[{}]:{}", host, port);
}

Descriptor::~Descriptor() {
  if (number_ >= 0) {
    close(number_);
  }
}

void ignore_sigpipe() { [[maybe_unused]] static const auto earlier_handler = std::signal(SIGPIPE, SIG_IGN); }

Descriptor listen_on(const Address& address) {
  std::string cause = "the host is not known";
  const Resolved resolved = resolve_address(address);
  for (const addrinfo* target = resolved.get(); target != nullptr; target = target->ai_next) {
    Descriptor socket = open_socket(*target);
    switch_on(socket, SOL_SOCKET, SO_REUSEADDR);
    if (bind(socket.number(), target->ai_addr, target->ai_addrlen) == 0 &&
        listen(socket.number(), SOMAXCONN) == 0) {
      return socket;
    }
    cause = std::generic_category().message(errno);
  }
  throw Failure(fmt::format("cannot listen on {}: {}", address.str(), cause));
}

std::uint16_t bound_port(const Descriptor& socket) { return local_address(socket).port; }

Descriptor accept_from(const Descriptor& listening) {
  Descriptor socket(accept4(listening.number(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
  if (socket) {
    switch_on(socket, IPPROTO_TCP, TCP_NODELAY);
  }
  return socket;
}

Descriptor connect_to(const Address& address, SteadyTime deadline) {
  const Resolved resolved = resolve_address(address);
  for (const addrinfo* target = resolved.get(); target != nullptr; target = target->ai_next) {
    Descriptor socket = open_socket(*target);
    if (connect(socket.number(), target->ai_addr, target->ai_addrlen) == 0 ||
        (errno == EINPROGRESS && finish_connecting(socket, deadline))) {
      return socket;
    }
  }
  return {};
}

std::string own_host_towards(const Address& peer) {
  const Resolved resolved = resolve_address(peer);
  for (const addrinfo* target = resolved.get(); target != nullptr; target = target->ai_next) {
    const Descriptor probe(::socket(target->ai_family, SOCK_DGRAM | SOCK_CLOEXEC, 0));
    if (connect(probe.number(), target->ai_addr, target->ai_addrlen) == 0) {
      return local_address(probe).host;
    }
  }
  return {};
}

void let_reads_block(const Descriptor& socket, Seconds longest) {
  const timeval timeout{.tv_sec = longest.count()};
  if (setsockopt(socket.number(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout) == 0) {
    fcntl(socket.number(), F_SETFL, 0);
  }
}

bool wait_for(const Descriptor& socket, Direction direction, SteadyTime deadline) {
  pollfd watched{.fd = socket.number(),
                 .events = direction == Direction::in ? short{POLLIN} : short{POLLOUT}};
  while (true) {
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - SteadyTime::clock::now());
    if (left.count() <= 0) {
      return false;
    }
    const int ready = poll(&watched, 1, static_cast<int>(left.count()));
    if (ready >= 0 || errno != EINTR) {
      return ready > 0;
    }
  }
}

}  // namespace queuegate::net
