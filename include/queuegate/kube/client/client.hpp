#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/units/time.hpp"
#include "queuegate/kube/client/connection.hpp"
#include "queuegate/net/fault.hpp"

namespace queuegate::kube {

inline constexpr std::string_view merge_patch_type = "application/merge-patch+json";
inline constexpr std::string_view json_patch_type = "application/json-patch+json";
inline constexpr std::string_view apply_patch_type = "application/apply-patch+yaml";

namespace http_status {
inline constexpr int unauthorized = 401;
inline constexpr int forbidden = 403;
inline constexpr int not_found = 404;
inline constexpr int conflict = 409;
inline constexpr int gone = 410;
inline constexpr int too_many_requests = 429;
inline constexpr int server_error = 500;
}  // namespace http_status

struct Request {
  std::string method = "GET";
  // The path includes the query, and is already escaped.
  std::string path;
  std::string body;
  std::string content_type = "application/json";
  std::vector<std::pair<std::string, std::string>> headers;
  // The call fails when the server is silent for this long.
  std::chrono::milliseconds timeout = Seconds{10};
  // A stop request ends the call with a fault.
  std::stop_token stop;
};

using Fault = net::Fault;

struct Response {
  // The HTTP status, or 0 after a fault.
  int status = 0;
  std::string body;
  std::optional<Seconds> retry_after;
  // The Warning headers, as they were sent.
  std::vector<std::string> warnings;
  Fault fault = Fault::none;
  std::string fault_text;

  [[nodiscard]] bool ok() const { return status >= 200 && status < 300; }
  // Whether the same request might succeed a moment later.
  [[nodiscard]] bool is_retryable() const {
    return fault != Fault::none || status >= http_status::too_many_requests;
  }
  [[nodiscard]] bool namespace_is_terminating() const {
    return status == http_status::forbidden && body.find("NamespaceTerminating") != std::string::npos;
  }
  // The body without its managedFields, or null if the body is not JSON.
  [[nodiscard]] Value json() const;
  // A message for a person, such as "403: jobs.batch is forbidden: ...", or the text of the fault.
  [[nodiscard]] std::string problem() const;
};

// Takes the body of a 2xx response as the body arrives.
struct Receiver {
  std::function<void()> opened;
  // Returning false ends the call.
  std::function<bool(std::string_view bytes)> data;
};

// A Client is safe to share between threads. It never throws, and repeats a request only after a 401.
class Client {
 public:
  virtual ~Client() = default;
  virtual Response send(const Request& request) = 0;
  // The Response has a body only if the status is not 2xx.
  virtual Response stream(const Request& request, const Receiver& receiver) = 0;

  Response get(std::string path, std::stop_token stop = {});
  Response post(std::string path, JsonView object, std::stop_token stop = {});
  Response put(std::string path, JsonView object, std::stop_token stop = {});
  Response patch(std::string path, JsonView patch, std::string_view type, std::stop_token stop = {});
  Response remove(std::string path, std::stop_token stop = {});
};

// The client connects at its first request, and reuses its connections. Throws Failure for a bad URL or CA.
std::unique_ptr<Client> make_client(Connection connection);

}  // namespace queuegate::kube
