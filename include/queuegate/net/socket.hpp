#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "queuegate/base/units/time.hpp"

namespace queuegate::net {

struct Address {
  std::string host;
  std::uint16_t port = 0;

  // "10.0.0.1:8443", "[::1]:8443", or ":8443" for every IPv4 interface.
  static std::optional<Address> parse(std::string_view text);
  [[nodiscard]] std::string str() const;
  // It stands for every interface, so that nobody can connect to it.
  [[nodiscard]] bool is_wildcard() const { return host == "0.0.0.0" || host == "::"; }
  bool operator==(const Address&) const = default;
};

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

// All sockets here are non-blocking, with TCP_NODELAY.

// Throws Failure. A port that another process holds is never shared.
Descriptor listen_on(const Address& address);
std::uint16_t bound_port(const Descriptor& socket);
// Empty, with errno set, if no connection could be taken.
Descriptor accept_from(const Descriptor& listening);
// Empty if the peer cannot be reached in time.
Descriptor connect_to(const Address& address, SteadyTime deadline);
// This machine's own IP address on the route to a peer; empty if there is none. Nothing is sent.
std::string own_host_towards(const Address& peer);

enum class Direction : std::uint8_t { in, out };
// False once the deadline has passed.
bool wait_for(const Descriptor& socket, Direction direction, SteadyTime deadline);

}  // namespace queuegate::net
