#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <algorithm>

#include "accounting/sources.hpp"
#include "commands/commands.hpp"
#include "parser/parameters.hpp"
#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/kube/auth/kubeconfig.hpp"
#include "queuegate/kube/client/endpoint.hpp"
#include "queuegate/server/server.hpp"
#include "stop_signals.hpp"

namespace queuegate::cli {
namespace {

net::Address address_in(const Arguments& arguments, const std::string& flag) {
  const auto address = net::Address::parse(arguments.value(flag));
  if (!address) {
    throw Failure(fmt::format("{}: \"{}\" is not HOST:PORT, such as 127.0.0.1:8443", flag,
                              printable(arguments.value(flag))));
  }
  return *address;
}

// The address also identifies the holder of the Lease, so two replicas must never both advertise 0.0.0.0.
net::Address address_to_advertise(const Arguments& arguments, const kube::Cluster& cluster) {
  net::Address address = address_in(arguments, arguments.has("--advertise") ? "--advertise" : "--listen");
  if (address.is_wildcard()) {
    address.host = net::own_host_towards(kube::parse_endpoint(cluster.connection.url).address);
  }
  if (address.host.empty()) {
    throw Failure("cannot tell at which address other replicas reach this one; give --advertise HOST:PORT");
  }
  return address;
}

Seconds duration_in(const Arguments& arguments, const std::string& flag) {
  const auto duration = parse_duration(arguments.value(flag));
  if (!duration) {
    throw Failure(
        fmt::format("{}: \"{}\" is not a duration, such as 5s", flag, printable(arguments.value(flag))));
  }
  return std::min(*duration, longest_span);
}

Seconds timer_in(const Arguments& arguments, const std::string& flag) {
  const Seconds timer = duration_in(arguments, flag);
  if (timer < Seconds{1} || timer > std::chrono::hours{1}) {
    throw Failure(fmt::format("{}: {} is not between 1s and 1h", flag, printable(arguments.value(flag))));
  }
  return timer;
}

controller::Timers timers_in(const Arguments& arguments) {
  return {.handover = duration_in(arguments, "--handover"),
          .lease = {.duration = timer_in(arguments, "--lease-duration")},
          .watch_timeout = timer_in(arguments, "--watch-timeout")};
}

Strings tolerated_kinds_in(const Arguments& arguments) {
  const Strings& kinds = arguments.values("--tolerate-unreadable");
  for (const std::string& kind : kinds) {
    if (!is_glob(kind) && kind.find('.') == std::string::npos) {
      throw Failure(fmt::format(
          "--tolerate-unreadable: \"{}\" is not a custom kind with its group, such as JobSet.jobset.x-k8s.io",
          printable(kind)));
    }
  }
  return kinds;
}

void require_object_names(const Arguments& arguments, const Strings& flags) {
  for (const std::string& flag : flags) {
    for (const std::string& name : arguments.values(flag)) {
      if (!is_dns_subdomain(name)) {
        throw Failure(fmt::format("{}: \"{}\" is not a Kubernetes name", flag, printable(name)));
      }
    }
  }
}

server::CertificateOptions certificate_options(const Arguments& arguments) {
  const Strings file_flags{"--tls-cert", "--tls-key"};
  const Strings secret_flags{"--tls-secret", "--service", "--webhook-configuration"};
  const auto is_given = [&](const std::string& flag) { return !arguments.value(flag).empty(); };
  const bool from_files = std::ranges::any_of(file_flags, is_given);
  if (from_files == std::ranges::any_of(secret_flags, is_given)) {
    throw Failure(
        "give either --tls-cert and --tls-key, or --tls-secret, --service and --webhook-configuration for a "
        "certificate that queuegate makes itself");
  }
  const Strings& needed = from_files ? file_flags : secret_flags;
  if (const auto missing = std::ranges::find_if_not(needed, is_given); missing != needed.end()) {
    throw Failure(fmt::format("{} is missing: {} go together", *missing, listing(needed, "and")));
  }
  require_object_names(arguments, secret_flags);
  if (arguments.has("--client-ca") && !is_given("--client-ca")) {
    throw Failure("--client-ca is empty; name a file, or leave the flag out to take reviews from anyone");
  }
  return {.certificate_file = arguments.value("--tls-cert"),
          .key_file = arguments.value("--tls-key"),
          .secret = {.secret = arguments.value("--tls-secret"),
                     .service = arguments.value("--service"),
                     .webhook_configurations = arguments.values("--webhook-configuration")},
          .client_ca_file = arguments.value("--client-ca")};
}

// The usual soft limit of 1,024 files is below the listeners' limits on connections.
void raise_file_limit() {
  rlimit files{};
  if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
  }
}

// By default, glibc raises its mmap threshold after one large review, and then keeps that much memory in each
// thread's arena. A fixed threshold makes glibc return large blocks to the system.
void return_large_blocks() {
#ifdef M_MMAP_THRESHOLD
  constexpr int smallest_returned = 64 * 1024;
  mallopt(M_MMAP_THRESHOLD, smallest_returned);  // NOLINT(concurrency-mt-unsafe): no thread runs yet.
#endif
}

Exit run_serve(const Arguments& arguments) {
  set_log_level(parse_level(arguments.value("--log-level")).value());
  require_object_names(arguments, {"--namespace", "--kind-webhooks-from"});
  server::ServerOptions options{.policy_paths = arguments.values("--policy"),
                                .listen = address_in(arguments, "--listen"),
                                .status_listen = address_in(arguments, "--status-listen"),
                                .timers = timers_in(arguments),
                                .tolerated_kinds = tolerated_kinds_in(arguments),
                                .webhook_configuration = arguments.value("--kind-webhooks-from"),
                                .certificates = certificate_options(arguments),
                                .history = history_url(arguments)};
  const kube::Cluster cluster =
      kube::find_cluster({arguments.value("--kubeconfig"), arguments.value("--context")});
  options.ns = arguments.has("--namespace") ? arguments.value("--namespace") : cluster.ns;
  options.certificates.secret.ns = options.ns;
  options.advertise = address_to_advertise(arguments, cluster);

  raise_file_limit();
  return_large_blocks();
  const StopSignals stop_signals;
  const auto client = kube::make_client(cluster.connection);
  server::Server server(options, *client, system_clock());
  server.start();

  log(Level::info, "stopping", {{"signal", stop_signals.wait()}});
  server.stop();
  log(Level::info, "stopped");
  return Exit::passed;
}

}  // namespace

Command serve_command() {
  return {
      .name = "serve",
      .summary = "Run the admission webhook",
      .examples =
          {"queuegate serve --policy site/ --namespace queuegate --tls-cert tls.crt --tls-key tls.key",
           "queuegate serve --tls-secret queuegate-tls --service queuegate --webhook-configuration "
           "admission-queuegate"},
      .parameters =
          {
              policy_flag(),
              kubeconfig_flag(),
              context_flag(),
              {.name = "--namespace",
               .short_name = "-n",
               .value_name = "NAME",
               .help = "queuegate's own namespace, for its Lease and records; by default the kubeconfig's"},
              {.name = "--listen",
               .value_name = "HOST:PORT",
               .help = "HTTPS: /mutate, /validate, /policy and /v1",
               .default_value = "0.0.0.0:8443"},
              {.name = "--status-listen",
               .value_name = "HOST:PORT",
               .help = "Plain HTTP: /healthz, /readyz and /metrics",
               .default_value = "0.0.0.0:8080"},
              {.name = "--tls-cert",
               .value_name = "FILE",
               .help = "The serving certificate; reloaded when it changes"},
              {.name = "--tls-key", .value_name = "FILE", .help = "Its private key"},
              {.name = "--tls-secret",
               .value_name = "NAME",
               .help = "Instead of --tls-cert: make and renew certificates in this Secret"},
              {.name = "--service",
               .value_name = "NAME",
               .help = "With --tls-secret: the Service that they name"},
              {.name = "--webhook-configuration",
               .value_name = "NAME",
               .help = "With --tls-secret: the configurations whose caBundle is set; may be repeated",
               .repeats = true},
              {.name = "--kind-webhooks-from",
               .value_name = "NAME",
               .help = "The webhook configurations that are copied, as NAME-kinds, for WorkloadKind objects",
               .default_value = "admission-queuegate"},
              {.name = "--client-ca",
               .value_name = "FILE",
               .help = "Take reviews only from other replicas and from clients that this CA certifies"},
              {.name = "--advertise",
               .value_name = "HOST:PORT",
               .help = "Where the other replicas reach this one; by default the listen address"},
              {.name = "--handover",
               .value_name = "DURATION",
               .help = "How long a new leader waits for the creates that a crashed one allowed",
               .default_value = "5s"},
              {.name = "--lease-duration",
               .value_name = "DURATION",
               .help = "How long the Lease lasts without a renewal",
               .default_value = "4s"},
              {.name = "--watch-timeout",
               .value_name = "DURATION",
               .help = "How long one watch of workloads lasts, and so how soon a stall is noticed",
               .default_value = "10s"},
              {.name = "--tolerate-unreadable",
               .value_name = "KIND.GROUP",
               .help = "Go on, though limits may be passed, while this custom kind cannot be read; may be "
                       "repeated",
               .repeats = true},
              history_flag("A PostgreSQL database that keeps every run"),
              {.name = "--log-level",
               .value_name = "LEVEL",
               .help = "The lowest level that is logged; decisions are logged at info",
               .default_value = "info",
               .choices = {"info", "warning", "error"}},
          },
      .run = run_serve,
  };
}

}  // namespace queuegate::cli
