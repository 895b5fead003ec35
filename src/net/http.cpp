#include "queuegate/net/http.hpp"

#include <fmt/format.h>
#include <httplib.h>

#include <algorithm>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/base/json/json.hpp"

// cpp-httplib's public server and client own their sockets. They poll an idle socket every 10 ms, time each
// read rather than the whole request, and cannot close an idle connection to admit a new client. This file
// therefore gives the library a Stream of our own, through the process_request() that the library offers to
// subclasses. meson.build pins the library's version for that reason.
namespace queuegate::net {
namespace {

class ConnectionStream final : public httplib::Stream {
 public:
  explicit ConnectionStream(Connection& connection) : connection_(connection) {}

  // cpp-httplib would otherwise read a refused body to its end.
  void stop_reading() { reading_ = false; }

  ssize_t read(char* into, std::size_t size) override {
    const std::size_t count = reading_ ? connection_.read({into, size}) : 0;
    return count == 0 ? -1 : static_cast<ssize_t>(count);
  }
  ssize_t write(const char* bytes, std::size_t size) override {
    return connection_.write({bytes, size}) ? static_cast<ssize_t>(size) : -1;
  }
  [[nodiscard]] bool is_readable() const override { return true; }
  [[nodiscard]] bool wait_readable() const override { return true; }
  [[nodiscard]] bool wait_writable() const override { return true; }
  void get_remote_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  void get_local_ip_and_port(std::string& /*ip*/, int& /*port*/) const override {}
  [[nodiscard]] socket_t socket() const override { return connection_.descriptor(); }
  [[nodiscard]] time_t duration() const override { return 0; }

 private:
  Connection& connection_;
  bool reading_ = true;
};

Refusal broken_request(const Connection& connection, const HttpLimits& limits) {
  if (connection.timed_out()) {
    return {Status::request_timeout, fmt::format("the request did not arrive within {:g} s",
                                                 std::chrono::duration<double>(limits.transfer).count())};
  }
  return {Status::bad_request, "the request is not valid HTTP/1.1"};
}

Response response_to(const Refusal& refusal) {
  return {.status = refusal.status(), .body = Value::object({{"message", refusal.what()}}).dump() + "\n"};
}

void fill(httplib::Response& out, Response response) {
  out.status = static_cast<int>(response.status);
  out.set_content(std::move(response.body), std::string(response.content_type));
  for (const auto& [name, value] : response.headers) {
    out.set_header(name, value);
  }
  if (response.status == Status::too_many_requests || response.status == Status::unavailable) {
    out.set_header("Retry-After", "1");
  } else if (response.status == Status::unauthorized) {
    out.set_header("WWW-Authenticate", "Bearer");
  }
}

// cpp-httplib gives a body's reader only to the handler of a route. These patterns match every path of one or
// two segments. A catch-all pattern would be a std::regex, which recurses once for each character of the
// path.
constexpr std::array routes_with_body{"/:first", "/:first/:second"};

bool has_route_with_body(const httplib::Request& request) {
  return request.method == "POST" && request.path.starts_with('/') &&
         std::cmp_less_equal(std::ranges::count(request.path, '/'), routes_with_body.size());
}

class IncomingRequest final : public Request {
 public:
  IncomingRequest(HttpService& service, const Connection& connection, Peer peer,
                  const httplib::Request& request, const httplib::ContentReader* reader)
      : service_(service), connection_(connection), peer_(peer), request_(request), reader_(reader) {}
  IncomingRequest(const IncomingRequest&) = delete;
  IncomingRequest& operator=(const IncomingRequest&) = delete;
  ~IncomingRequest() override {
    if (charged_ > 0) {
      service_.body_bytes -= charged_;
    }
  }

  [[nodiscard]] std::string_view method() const override { return request_.method; }
  [[nodiscard]] std::string_view path() const override { return request_.path; }
  [[nodiscard]] std::string_view target() const override { return request_.target; }
  [[nodiscard]] std::string header(const std::string& name) const override {
    return request_.get_header_value(name);
  }
  [[nodiscard]] std::string parameter(const std::string& name) const override {
    return request_.get_param_value(name);
  }
  [[nodiscard]] Peer peer() const override { return peer_; }

  const std::string& body() override {
    if (reader_ == nullptr && method() == "POST") {
      throw Refusal(Status::not_found, "no such path takes a body");
    }
    if (reader_ != nullptr && !body_read_) {
      read_body();
      body_read_ = true;
    }
    return body_;
  }

  [[nodiscard]] bool has_unread_body() const {
    return !body_read_ && (declared_size() > 0 || request_.has_header("Transfer-Encoding"));
  }

 private:
  [[nodiscard]] std::size_t declared_size() const { return request_.get_header_value_u64("Content-Length"); }

  void require_within_limit(std::size_t size) const {
    if (size > service_.limits.body) {
      throw Refusal(Status::too_large, fmt::format("the body is larger than the limit of {} MiB",
                                                   service_.limits.body / mebibyte));
    }
  }

  void take(std::string_view bytes) {
    require_within_limit(body_.size() + bytes.size());
    if (body_.size() + bytes.size() > small_body) {
      charged_ += bytes.size();
      if ((service_.body_bytes += bytes.size()) > service_.limits.all_bodies) {
        throw Refusal(Status::too_many_requests, "too many large requests are being read; try again");
      }
    }
    body_ += bytes;
  }

  void read_body() {
    const std::size_t declared = declared_size();
    require_within_limit(declared);
    body_.reserve(declared);
    const bool whole = (*reader_)([this](const char* bytes, std::size_t size) {
      take({bytes, size});
      return true;
    });
    if (!whole) {
      throw broken_request(connection_, service_.limits);
    }
  }

  HttpService& service_;
  const Connection& connection_;
  Peer peer_;
  const httplib::Request& request_;
  const httplib::ContentReader* reader_;
  std::string body_;
  std::size_t charged_ = 0;
  bool body_read_ = false;
};

class CallWriter final : public httplib::ClientImpl {
 public:
  using ClientImpl::ClientImpl;
  using ClientImpl::process_request;
};

}  // namespace

void Request::require_method(std::string_view wanted) const {
  if (method() != wanted && (method() != "HEAD" || wanted != "GET")) {
    throw Refusal(Status::method_not_allowed, fmt::format("{} takes {}, not {}", path(), wanted, method()));
  }
}

class HttpSession::Protocol final : private httplib::Server {
 public:
  Protocol(HttpService& service, Connection& connection, Peer peer)
      : service_(service), connection_(connection), stream_(connection), peer_(peer) {
    for (const char* route : routes_with_body) {
      Post(route, [this](const httplib::Request& request, httplib::Response& response,
                         const httplib::ContentReader& reader) { answer(request, &reader, response); });
    }
    set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
      if (has_route_with_body(request)) {
        return HandlerResponse::Unhandled;
      }
      answer(request, nullptr, response);
      return HandlerResponse::Handled;
    });
    set_error_handler([this](const httplib::Request& /*request*/, httplib::Response& response) {
      if (response.body.empty()) {
        fill(response, response_to(broken_request(connection_, service_.limits)));
      }
    });
    set_post_routing_handler(
        [this](const httplib::Request& /*request*/, httplib::Response& response) { finish(response); });
  }

  bool serve_request() {
    connection_.allow(service_.limits.transfer);
    bool peer_closes = false;
    const bool answered = process_request(stream_, {}, 0, {}, 0, false, peer_closes,
                                          [this](httplib::Request& request) { prepare(request); });
    return answered && !peer_closes && !closing_;
  }

 private:
  // A body is plain bytes whatever the headers claim, and an answer is never compressed or cut into ranges. A
  // client whose body is too large is not told to continue.
  void prepare(httplib::Request& request) const {
    request.ranges.clear();
    request.headers.erase("Content-Type");
    request.headers.erase("Content-Encoding");
    request.headers.erase("Accept-Encoding");
    if (request.get_header_value_u64("Content-Length") > service_.limits.body) {
      request.headers.erase("Expect");
    }
  }

  void answer(const httplib::Request& in, const httplib::ContentReader* reader, httplib::Response& out) {
    IncomingRequest request(service_, connection_, peer_, in, reader);
    try {
      Response response = service_.handler(request);
      closing_ = response.closes_connection;
      fill(out, std::move(response));
    } catch (const Refusal& refusal) {
      fill(out, response_to(refusal));
    } catch (const std::exception& error) {
      log(Level::error, "a request failed", {{"path", in.path}, {"error", error.what()}});
      fill(out, response_to({Status::internal_error, "internal error; see queuegate's log"}));
    }
    closing_ = closing_ || request.has_unread_body();
  }

  void finish(httplib::Response& response) {
    const bool refused = response.status >= static_cast<int>(Status::bad_request);
    if (refused && service_.refused) {
      service_.refused(static_cast<Status>(response.status));
    }
    closing_ = closing_ || refused || service_.draining;
    response.headers.erase("Keep-Alive");
    if (closing_) {
      response.headers.erase("Connection");
      response.set_header("Connection", "close");
      stream_.stop_reading();
    }
    connection_.allow(service_.limits.transfer);
  }

  HttpService& service_;
  Connection& connection_;
  ConnectionStream stream_;
  Peer peer_;
  bool closing_ = false;
};

HttpSession::HttpSession(HttpService& service, Connection& connection, Peer peer)
    : protocol_(std::make_unique<Protocol>(service, connection, peer)) {}

HttpSession::~HttpSession() = default;

bool HttpSession::serve_request() { return protocol_->serve_request(); }

std::optional<Reply> send_call(Connection& connection, const Address& host, const Call& call) {
  httplib::Request request;
  request.method = call.method;
  request.path = call.target;
  request.body = call.body;
  // Without the empty Expect, cpp-httplib would ask for a 100 Continue, which costs a round trip.
  request.headers = {{"Content-Type", "application/json"}, {"Expect", ""}};
  request.headers.insert(call.headers.begin(), call.headers.end());

  ConnectionStream stream(connection);
  httplib::Response response;
  auto error = httplib::Error::Success;
  if (!CallWriter(host.host, host.port).process_request(stream, request, response, false, error)) {
    return std::nullopt;
  }
  return Reply{.status = static_cast<Status>(response.status),
               .body = std::move(response.body),
               .connection_reusable = response.get_header_value("Connection") != "close"};
}

}  // namespace queuegate::net
