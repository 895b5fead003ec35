#include "queuegate/kube/lease/lease.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queuegate/base/diagnostics/log.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate::kube {
namespace {

constexpr std::string_view process_annotation = "queuegate.io/process";
constexpr std::string_view state_annotation = "queuegate.io/state";
constexpr std::string_view starting_state = "starting";
constexpr std::string_view serving_state = "serving";
constexpr std::string_view settled_state = "settled";
constexpr std::string_view unsettled_state = "unsettled";

ApiResource lease_api() {
  return {.group = "coordination.k8s.io", .version = "v1", .kind = "Lease", .resource = "leases"};
}

std::string lease_path(std::string_view ns, std::string_view name) { return path_of(lease_api(), ns, name); }

std::string_view holder_of(JsonView lease) { return lease["spec"]["holderIdentity"].text(); }
std::string_view version_of(JsonView lease) { return lease["metadata"]["resourceVersion"].text(); }

}  // namespace

Collection lease_collection(const std::string& ns) {
  return {.api = lease_api(), .ns = ns, .field_selector = fmt::format("metadata.name={}", lease_name)};
}

Lease::Lease(Client& client, const Clock& clock, LeaseOptions options)
    : client_(client),
      clock_(clock),
      options_(std::move(options)),
      started_(clock.steady()),
      errors_(fmt::format("use the Lease {}/{}", options_.ns, lease_name)),
      holder_timers_(options_.timers) {}

void Lease::contend(bool serving, const std::stop_token& stop) {
  if (tenure_) {
    renew(serving, stop);
  } else if (read(stop)) {
    if (const auto serve_from = earliest_service()) {
      take(*serve_from, stop);
    } else {
      errors_.clear();
    }
  }
}

void Lease::observe(const std::stop_token& stop) { read(stop); }

void Lease::resign(bool settled) {
  // The second try is for a renewal that was stored though its answer was lost.
  for (int tries = 0; tenure_ && tries < 2; ++tries) {
    Value lease = as_holder(settled ? settled_state : unsettled_state);
    lease.set("/spec/holderIdentity", "");
    if (write(lease, {}).status != http_status::conflict || !read({})) {
      break;
    }
  }
  tenure_.reset();
}

std::optional<LeaseHolder> Lease::other_holder() const {
  const std::string_view address = holder_of(stored_);
  if (address.empty() || address == options_.address) {
    return std::nullopt;
  }
  return LeaseHolder{.address = std::string(address),
                     .expires = changed_at_ + holder_timers_.duration,
                     .serving = sightings_ > 1 && annotation_of(stored_, state_annotation) == serving_state};
}

bool Lease::read(const std::stop_token& stop) {
  const Response response = client_.send({.path = lease_path(options_.ns, lease_name),
                                          .timeout = options_.timers.renew_deadline(),
                                          .stop = stop});
  Value seen = response.ok() ? response.json() : Value{};
  if (version_of(seen).empty() && response.status != http_status::not_found) {
    if (!stop.stop_requested()) {
      report(response);
    }
    return false;
  }
  last_contact_ = clock_.steady();
  if (sightings_ > 0 && version_of(seen) == version_of(stored_)) {
    return true;
  }
  const bool was_mine = is_mine();
  note_change(std::move(seen));
  if (was_mine && !is_mine() && holder_of(stored_) == options_.address) {
    log(Level::error, "another replica advertises the same address",
        {{"address", options_.address}, {"fix", "give each replica its own with --advertise"}});
  }
  // The holder may make a deleted Lease again, as long as no other replica can have held it in between.
  const bool unbroken = tenure_ && !stored_.view().exists() && changed_at_ < tenure_->grant_until;
  if (!is_mine() && !unbroken) {
    tenure_.reset();
  }
  return true;
}

void Lease::renew(bool serving, const std::stop_token& stop) {
  const std::string_view state = serving ? serving_state : starting_state;
  const SteadyTime sent = clock_.steady();
  if (!stored_.view().exists() && sent >= tenure_->grant_until) {
    tenure_.reset();
    return;
  }
  if (sent < tenure_->grant_until - options_.timers.renew_deadline() + options_.timers.renew_interval() &&
      annotation_of(stored_, state_annotation) == state) {
    return;
  }
  const Response response = write(as_holder(state), stop);
  if (response.ok()) {
    tenure_->grant_until = sent + options_.timers.renew_deadline();
  } else if (response.status == http_status::conflict || response.status == http_status::not_found ||
             clock_.steady() >= tenure_->grant_until) {
    // Another replica may hold the Lease by now, and reviews should then be forwarded to it.
    read(stop);
  }
}

void Lease::take(SteadyTime serve_from, const std::stop_token& stop) {
  const SteadyTime sent = clock_.steady();
  Value lease = as_holder(starting_state);
  lease.set("/spec/acquireTime", format_micro_time(clock_.now()));
  lease.set("/spec/leaseTransitions", stored_["spec"]["leaseTransitions"].integer().value_or(-1) + 1);
  if (write(lease, stop).ok()) {
    tenure_ = Tenure{.number = ++tenures_,
                     .serve_from = serve_from,
                     .grant_until = sent + options_.timers.renew_deadline()};
  }
}

std::optional<SteadyTime> Lease::earliest_service() const {
  const SteadyTime now = clock_.steady();
  const bool as_first_seen = sightings_ == 1;
  const std::string_view holder = holder_of(stored_);
  const bool never_held = as_first_seen && !stored_["spec"]["renewTime"].exists();
  if (holder.empty() && (never_held || annotation_of(stored_, state_annotation) == settled_state)) {
    return now;
  }
  if (as_first_seen && holder == options_.address) {
    // This process has the holder's port, so the holder was dead before this process started.
    return started_ + options_.handover;
  }
  const SteadyTime expiry = changed_at_ + holder_timers_.duration;
  const bool given_up = holder.empty() && stored_.view().exists();
  if (now < expiry && !given_up && !is_mine()) {
    return std::nullopt;
  }
  const SteadyTime last_possible_grant = changed_at_ + holder_timers_.renew_deadline();
  return last_possible_grant + options_.handover;
}

Value Lease::as_holder(std::string_view state) const {
  Value lease = stored_;
  lease.put("apiVersion", "coordination.k8s.io/v1");
  lease.put("kind", "Lease");
  lease.set("/metadata/name", lease_name);
  set_annotation(lease, "", process_annotation, options_.process);
  set_annotation(lease, "", state_annotation, state);
  lease.set("/spec/holderIdentity", options_.address);
  lease.set("/spec/leaseDurationSeconds", options_.timers.duration.count());
  lease.set("/spec/renewTime", format_micro_time(clock_.now()));
  return lease;
}

Response Lease::write(JsonView lease, const std::stop_token& stop) {
  const bool exists = stored_.view().exists();
  Response response = client_.send({.method = exists ? "PUT" : "POST",
                                    .path = lease_path(options_.ns, exists ? lease_name : ""),
                                    .body = lease.dump(),
                                    .timeout = options_.timers.renew_deadline(),
                                    .stop = stop});
  if (response.ok()) {
    note_change(response.json());
    errors_.clear();
  } else if (response.status != http_status::conflict && !stop.stop_requested()) {
    report(response);
  }
  return response;
}

void Lease::note_change(Value lease) {
  stored_ = std::move(lease);
  changed_at_ = last_contact_ = clock_.steady();
  ++sightings_;
  if (const auto recorded = stored_["spec"]["leaseDurationSeconds"].integer()) {
    holder_timers_.duration = std::max(options_.timers.duration, Seconds{*recorded});
  }
}

void Lease::report(const Response& response) {
  std::string fix;
  if (response.status == http_status::not_found) {
    fix = fmt::format("create the namespace {}, or name another with --namespace", options_.ns);
  } else if (response.status == http_status::forbidden) {
    fix = fmt::format(
        "give queuegate's account get, list, watch, create and update on leases in the namespace {}",
        options_.ns);
  }
  errors_.report(response.problem() + "; nothing is admitted while no replica holds it", fix);
}

bool Lease::is_mine() const {
  return holder_of(stored_) == options_.address &&
         annotation_of(stored_, process_annotation) == options_.process;
}

}  // namespace queuegate::kube
