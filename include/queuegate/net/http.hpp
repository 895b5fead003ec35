#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "queuegate/net/connection.hpp"

// HTTP on a Connection. cpp-httplib does the work, and its header stays behind this one.
namespace queuegate::net {

enum class Status : std::uint16_t {
  ok = 200,
  bad_request = 400,
  unauthorized = 401,
  forbidden = 403,
  not_found = 404,
  method_not_allowed = 405,
  request_timeout = 408,
  too_large = 413,
  too_many_requests = 429,
  internal_error = 500,
  unavailable = 503,
};

using Headers = std::vector<std::pair<std::string, std::string>>;

struct Response {
  Status status = Status::ok;
  std::string body;
  std::string_view content_type = "application/json";
  Headers headers;
};

// Thrown by a handler to answer with {"message": ...}.
class Refusal : public std::runtime_error {
 public:
  Refusal(Status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] Status status() const { return status_; }

 private:
  Status status_;
};

// What a TLS peer has proved to be.
enum class Peer : std::uint8_t { stranger, client, replica };

class Request {
 public:
  virtual ~Request() = default;
  [[nodiscard]] virtual std::string_view method() const = 0;
  // Decoded, without the query.
  [[nodiscard]] virtual std::string_view path() const = 0;
  // With the query, as it was sent.
  [[nodiscard]] virtual std::string_view target() const = 0;
  // Each is empty if absent.
  [[nodiscard]] virtual std::string header(const std::string& name) const = 0;
  [[nodiscard]] virtual std::string parameter(const std::string& name) const = 0;
  [[nodiscard]] virtual Peer peer() const = 0;
  // Read at the first call, so that a caller can be turned away without it. Throws Refusal.
  virtual const std::string& body() = 0;

  // Throws Refusal for any other method. HEAD passes for GET.
  void require_method(std::string_view wanted) const;
};

using Handler = std::function<Response(Request&)>;

inline constexpr std::size_t mebibyte = std::size_t{1024} * 1024;
// Bodies up to this size are always read, however many others are in memory.
inline constexpr std::size_t small_body = std::size_t{64} * 1024;

struct HttpLimits {
  std::size_t body = 16 * mebibyte;
  // Of all the large bodies in memory together.
  std::size_t all_bodies = 128 * mebibyte;
  // For the TLS handshake, for a request from its first byte to its last, and for sending the answer.
  std::chrono::milliseconds transfer = Seconds{10};
  // Above the API server's 90 s: it does not repeat a POST that meets a closing connection.
  std::chrono::milliseconds idle = Seconds{120};
  std::size_t connections = 1024;
};

// What the connections of one listener share.
struct HttpService {
  Handler handler;
  HttpLimits limits;
  // Told of each answer from 400 up. May be empty.
  std::function<void(Status)> refused;
  // While set, every answer ends its connection.
  std::atomic<bool> draining = false;
  std::atomic<std::size_t> body_bytes = 0;
};

// The server's side of one connection.
class HttpSession {
 public:
  HttpSession(HttpService& service, Connection& connection, Peer peer);
  HttpSession(const HttpSession&) = delete;
  HttpSession& operator=(const HttpSession&) = delete;
  ~HttpSession();

  // Reads a request and answers it. False if the connection must now be closed.
  bool serve_request();

 private:
  class Protocol;
  std::unique_ptr<Protocol> protocol_;
};

struct Call {
  std::string_view method;
  std::string_view target;
  Headers headers;
  std::string_view body;
};

struct Reply {
  Status status = Status::ok;
  std::string body;
  bool connection_reusable = false;
};

// The client's side, within the connection's deadline. Nothing if no whole answer came.
std::optional<Reply> send_call(Connection& connection, const Address& host, const Call& call);

}  // namespace queuegate::net
