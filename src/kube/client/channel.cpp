#include "client/channel.hpp"

#include <httplib.h>

#include <algorithm>

#include "client/breaker.hpp"
#include "client/tls.hpp"
#include "queuegate/base/text/text.hpp"
#include "queuegate/kube/client/endpoint.hpp"

namespace queuegate::kube {
namespace {

using std::chrono::milliseconds;
using std::chrono::steady_clock;

constexpr milliseconds longest_dial{5000};
constexpr std::size_t largest_kept_body = std::size_t{64} << 20U;

httplib::Request http_request(const Request& request, const std::string& prefix, const std::string& token) {
  httplib::Request http;
  http.method = request.method;
  http.path = prefix + request.path;
  http.body = request.body;
  for (const auto& [name, value] : request.headers) {
    http.set_header(name, value);
  }
  if (!http.has_header("Accept")) {
    http.set_header("Accept", "application/json");
  }
  http.set_header("User-Agent", "queuegate");
  if (!request.body.empty()) {
    http.set_header("Content-Type", request.content_type);
    // Or cpp-httplib would ask for a 100 Continue, which costs a round trip.
    http.set_header("Expect", "");
  }
  if (!token.empty()) {
    http.set_header("Authorization", "Bearer " + token);
  }
  return http;
}

bool failed_before_sending(httplib::Error error) {
  using httplib::Error;
  return error == Error::Connection || error == Error::ConnectionTimeout || error == Error::SSLConnection ||
         error == Error::SSLServerVerification || error == Error::ProxyConnection;
}

}  // namespace

class Channel::Impl {
 public:
  Impl(const Connection& connection, const Identity& identity)
      : url_(connection.url), endpoint_(parse_endpoint(connection.url)) {
    if (endpoint_.tls) {
      peer_.server_name = connection.server_name.empty() ? endpoint_.host : connection.server_name;
      auto secure = std::make_unique<httplib::SSLClient>(endpoint_.host, endpoint_.port);
      // OpenSSL verifies during the handshake instead, and can expect another name than the host's.
      secure->enable_server_certificate_verification(false);
      configure_tls(static_cast<SSL_CTX*>(secure->tls_context()), connection, identity, peer_);
      http_ = std::move(secure);
    } else {
      http_ = std::make_unique<httplib::ClientImpl>(endpoint_.host, endpoint_.port);
    }
    if (!connection.proxy_url.empty()) {
      const Endpoint proxy = parse_endpoint(connection.proxy_url);
      http_->set_proxy(proxy.host, proxy.port);
    }
    http_->set_keep_alive(true);
    http_->set_tcp_nodelay(true);
    http_->set_path_encode(false);
    http_->set_socket_options([this](int socket) { breaker_.follow(socket); });
  }

  Response call(const Request& request, const std::string& token, const Receiver* receiver) {
    http_->set_connection_timeout(std::min(request.timeout, longest_dial));
    http_->set_read_timeout(request.timeout);
    http_->set_write_timeout(request.timeout);
    const std::stop_callback on_stop(request.stop, [this] { breaker_.trip(); });

    Response response;
    auto last_heard = steady_clock::now();
    httplib::Request http = http_request(request, endpoint_.prefix, token);
    http.response_handler = [&](const httplib::Response& head) {
      response.status = head.status;
      if (const auto seconds = parse_integer(head.get_header_value("Retry-After"))) {
        response.retry_after = Seconds{*seconds};
      }
      for (std::size_t index = 0; index < head.get_header_value_count("Warning"); ++index) {
        response.warnings.push_back(head.get_header_value("Warning", "", index));
      }
      if (receiver != nullptr && response.ok() && receiver->opened) {
        receiver->opened();
      }
      last_heard = steady_clock::now();
      return !request.stop.stop_requested();
    };
    http.content_receiver = [&](const char* bytes, std::size_t size, std::size_t, std::size_t) {
      const bool more = receiver != nullptr && response.ok()
                            ? receiver->data({bytes, size})
                            : response.body.append(bytes, size).size() <= largest_kept_body;
      last_heard = steady_clock::now();
      return more && !request.stop.stop_requested();
    };

    httplib::Response answer;
    auto error = httplib::Error::Success;
    if (!http_->send(http, answer, error)) {
      return failure(error, steady_clock::now() - last_heard >= request.timeout);
    }
    response.status = answer.status;
    return response;
  }

 private:
  [[nodiscard]] Response failure(httplib::Error error, bool silent) const {
    if (failed_before_sending(error)) {
      const std::string cause = peer_.refusal.empty() ? httplib::to_string(error) : peer_.refusal;
      return {.fault = Fault::not_sent, .fault_text = "cannot reach " + url_ + ": " + cause};
    }
    if (silent) {
      return {.fault = Fault::timed_out, .fault_text = url_ + " did not answer in time"};
    }
    return {.fault = Fault::broken, .fault_text = "the connection to " + url_ + " broke"};
  }

  std::string url_;
  Endpoint endpoint_;
  TlsPeer peer_;
  Breaker breaker_;
  std::unique_ptr<httplib::ClientImpl> http_;
};

Channel::Channel(const Connection& connection, const Identity& identity)
    : impl_(std::make_unique<Impl>(connection, identity)) {}

Channel::~Channel() = default;

Response Channel::call(const Request& request, const std::string& token, const Receiver* receiver) {
  return impl_->call(request, token, receiver);
}

}  // namespace queuegate::kube
