#include <fmt/format.h>

#include <cstdio>

#include "cluster/cluster_view.hpp"
#include "cluster/dry_run.hpp"
#include "commands/commands.hpp"
#include "queuegate/net/listener.hpp"
#include "queuegate/status/queue_status.hpp"
#include "stop_signals.hpp"
#include "terminal.hpp"
#include "ui_assets.hpp"

namespace queuegate::cli {
namespace {

bool is_loopback_name(std::string_view host) {
  return host == "127.0.0.1" || host == "::1" || host == "localhost";
}

// Any port will do, so that the page works through an SSH tunnel.
bool is_loopback_host(const std::string& header) {
  const bool has_port = header.find(':') != std::string::npos && !header.ends_with(']');
  const auto address = net::Address::parse(has_port ? header : header + ":80");
  return address && is_loopback_name(address->host);
}

class StatusPage {
 public:
  // An empty `ns` means every namespace.
  StatusPage(const ClusterView& cluster, std::string ns) : cluster_(cluster), ns_(std::move(ns)) {}

  net::Response operator()(net::Request& request) const {
    // Another site could point its own name at this address, or post to this address from the user's browser.
    const std::string host = request.header("Host");
    const std::string origin = request.header("Origin");
    if (!is_loopback_host(host) || (!origin.empty() && origin != "http://" + host)) {
      throw net::Refusal(net::Status::forbidden, "this page answers only to itself, on localhost");
    }
    net::Response response = route(request);
    response.headers = {{"Content-Security-Policy",
                         "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
                         "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
                        {"X-Content-Type-Options", "nosniff"},
                        {"Cache-Control", "no-store"}};
    return response;
  }

 private:
  net::Response route(net::Request& request) const {
    const std::string_view path = request.path();
    if (path == "/api/check") {
      request.require_method("POST");
      const std::string ns = request.parameter("namespace");
      return {.body = dry_run(cluster_, request.body(), ns.empty() ? cluster_.ns() : ns).dump()};
    }
    request.require_method("GET");
    if (path == "/") {
      return {.body = std::string(ui_page), .content_type = "text/html; charset=utf-8"};
    }
    if (path == "/page.js") {
      return {.body = std::string(ui_script), .content_type = "text/javascript; charset=utf-8"};
    }
    if (path == "/page.css") {
      return {.body = std::string(ui_style), .content_type = "text/css; charset=utf-8"};
    }
    if (path == "/api/queues") {
      return queues();
    }
    throw net::Refusal(net::Status::not_found, "there is no such page");
  }

  [[nodiscard]] net::Response queues() const {
    try {
      return {
          .body =
              Value::object({{"namespace", cluster_.ns()}, {"queues", cluster_.queue_statuses(ns_)}}).dump()};
    } catch (const Failure& failure) {
      throw net::Refusal(net::Status::unavailable, failure.what());
    }
  }

  const ClusterView& cluster_;
  std::string ns_;
};

// With neither -n nor -A, the page shows every namespace if the user may list them all. Throws Failure if the
// user may not read the statuses that are chosen.
std::string namespace_to_show(const ClusterView& cluster, const Arguments& arguments) {
  const bool may_widen =
      !arguments.has("--namespace") && !cluster.list({.api = status::queue_status_resource()}).failure;
  std::string ns = may_widen || arguments.has("--all-namespaces") ? "" : cluster.ns();
  std::ignore = cluster.queue_statuses(ns);
  return ns;
}

Exit run_ui(const Arguments& arguments) {
  const auto address = net::Address::parse(arguments.value("--listen"));
  if (!address || !is_loopback_name(address->host)) {
    throw Failure(
        "--listen must be 127.0.0.1:PORT, localhost:PORT or [::1]:PORT, since the page acts with your "
        "credentials");
  }
  const ClusterView cluster(arguments);
  const StatusPage page(cluster, namespace_to_show(cluster, arguments));

  const StopSignals stop_signals;
  net::Listener listener({.address = *address, .limits = {.body = 3 * net::mebibyte}});
  listener.start(page);
  print_out(fmt::format("The queues are at http://{}/ (Ctrl-C stops)\n", listener.address().str()));
  std::ignore = std::fflush(stdout);
  std::ignore = stop_signals.wait();
  listener.stop();
  return Exit::passed;
}

}  // namespace

Command ui_command() {
  std::vector<Parameter> parameters = cluster_view_flags();
  parameters.front().help = "The namespace; by default all if you may see them, else the context's";
  parameters.insert(parameters.begin() + 1, all_namespaces_flag());
  parameters.push_back({.name = "--listen",
                        .value_name = "HOST:PORT",
                        .help = "A loopback address; port 0 takes a free one",
                        .default_value = "127.0.0.1:0"});
  return {.name = "ui",
          .summary = "Serve a read-only page of the queues on this machine",
          .examples = {"queuegate ui -n team", "queuegate ui -A --listen 127.0.0.1:8080"},
          .parameters = std::move(parameters),
          .run = run_ui};
}

}  // namespace queuegate::cli
