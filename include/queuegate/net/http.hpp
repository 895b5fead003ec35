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

// HTTP on a Connection. cpp-httplib parses and writes the messages, and only src/net includes that library.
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
  // The client must make a new connection for its next request.
  bool closes_connection = false;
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
  // The path is decoded, and has no query.
  [[nodiscard]] virtual std::string_view path() const = 0;
  // The path and the query, as they were sent.
  [[nodiscard]] virtual std::string_view target() const = 0;
  // An absent header or parameter gives "".
  [[nodiscard]] virtual std::string header(const std::string& name) const = 0;
  [[nodiscard]] virtual std::string parameter(const std::string& name) const = 0;
  [[nodiscard]] virtual Peer peer() const = 0;
  // The body is read at the first call, so that a handler can refuse a request without reading the body. Only
  // a POST to a path of one or two segments has a body. Throws Refusal.
  virtual const std::string& body() = 0;

  // Throws Refusal for any other method. HEAD is accepted where GET is wanted.
  void require_method(std::string_view wanted) const;
};

using Handler = std::function<Response(Request&)>;

inline constexpr std::size_t mebibyte = std::size_t{1024} * 1024;
// Bodies up to this size are always read, however many other bodies are in memory.
inline constexpr std::size_t small_body = std::size_t{64} * 1024;

struct HttpLimits {
  std::size_t body = 16 * mebibyte;
  // The limit on the total size of the large bodies in memory.
  std::size_t all_bodies = 128 * mebibyte;
  // The time for each of: the TLS handshake, a request from first byte to last, and sending the answer.
  std::chrono::milliseconds transfer = Seconds{10};
  // The API server must close an idle connection first, which it does after 90 s, because the API server does
  // not repeat a POST that meets a closing connection.
  std::chrono::milliseconds idle = Seconds{120};
  std::size_t connections = 1024;
};

// What the connections of one listener share.
struct HttpService {
  Handler handler;
  HttpLimits limits;
  // If set, this function is called for each answer with a status of 400 or more.
  std::function<void(Status)> refused;
  // While this flag is set, every answer ends its connection.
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

  // Reads a request and answers it. Returns false if the connection must now be closed.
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

// Makes a call on an open connection, within the connection's deadline. nullopt: no complete answer came.
std::optional<Reply> send_call(Connection& connection, const Address& host, const Call& call);

}  // namespace queuegate::net
