#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "queuegate/base/units/time.hpp"

namespace queuegate::net {

struct Address {
  // An IPv6 address has no brackets here.
  std::string host;
  std::uint16_t port = 0;

  // Reads "10.0.0.1:8443", "[::1]:8443", or ":8443" for every IPv4 interface.
  static std::optional<Address> parse(std::string_view text);
  [[nodiscard]] std::string str() const;
  // A wildcard stands for every interface, so a peer cannot use it to connect.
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

// OpenSSL writes without MSG_NOSIGNAL, so a peer that hangs up would otherwise end the process.
void ignore_sigpipe();

// All sockets here are made non-blocking, with TCP_NODELAY.

// Throws Failure. A port that another process holds is never shared.
Descriptor listen_on(const Address& address);
std::uint16_t bound_port(const Descriptor& socket);
// The descriptor is empty, and errno is set, if no connection could be accepted.
Descriptor accept_from(const Descriptor& listening);
// The descriptor is empty if the peer cannot be reached in time.
Descriptor connect_to(const Address& address, SteadyTime deadline);
// This machine's own IP address on the route to a peer, or "" if there is no route. No packet is sent.
std::string own_host_towards(const Address& peer);

// From now on, only calls with MSG_DONTWAIT do not block. A read without it fails after `longest`.
void let_reads_block(const Descriptor& socket, Seconds longest);

enum class Direction : std::uint8_t { in, out };
// Returns false once the deadline has passed.
bool wait_for(const Descriptor& socket, Direction direction, SteadyTime deadline);

}  // namespace queuegate::net
