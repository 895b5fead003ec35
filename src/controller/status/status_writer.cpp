#include "queuegate/controller/status/status_writer.hpp"

#include <algorithm>

#include "queuegate/controller/watches/gated_namespaces.hpp"
#include "queuegate/status/queue_status.hpp"

namespace queuegate::controller {
namespace {

// So no object is written more than once a second.
constexpr std::chrono::milliseconds shortest_status_round{1000};
constexpr std::size_t status_writes_per_round = 50;
// A round is linear in the workloads, so on a large cluster they come less often.
constexpr int status_rest_factor = 50;
// Spend moves with no event.
constexpr Seconds longest_status_round{30};
// How often to look for the CRD, and for objects that somebody else changed.
constexpr Seconds crd_look_interval{10};
constexpr Seconds status_relist_interval{120};

}  // namespace

void StatusWriter::run(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    if (read_stored(stop)) {
      keep_current(stop);
    }
    sleep_for(crd_look_interval, stop);
  }
}

bool StatusWriter::read_stored(const std::stop_token& stop) {
  stored_.clear();
  const auto note = [this](const Value& object) {
    const JsonView metadata = object["metadata"];
    stored_[{metadata["namespace"].str(), metadata["name"].str()}] = stable_hash(object["status"].dump());
  };
  const kube::Listed listed =
      kube::list(replica_.client(), {.api = status::queue_status_resource()}, note, stop);
  if (listed.failure) {
    log_error(*listed.failure, stop);
  }
  return !listed.failure;
}

void StatusWriter::keep_current(const std::stop_token& stop) {
  GatedNamespaces gated(wakeup_);
  const kube::Watcher watcher(replica_.client(), clock_, gated_namespaces(), gated);
  SteadyTime listed_at = clock_.steady();
  bool is_behind = true;
  while (wakeup_.wait(is_behind ? Seconds{0} : longest_status_round, stop)) {
    if (clock_.steady() > listed_at + status_relist_interval) {
      listed_at = clock_.steady();
      if (!read_stored(stop)) {
        return;
      }
    }
    // Without the names, the objects of idle namespaces would be deleted only to be made again.
    if (!gated.is_known() || !replica_.ledger().ready()) {
      is_behind = sleep_for(write_gap_, stop);
      continue;
    }
    const SteadyTime began = clock_.steady();
    const Changes due = changes(gated.names());
    const auto rest =
        std::chrono::ceil<std::chrono::milliseconds>((clock_.steady() - began) * status_rest_factor);
    is_behind = !write_some(due, stop);
    sleep_for(std::clamp<std::chrono::milliseconds>(rest, shortest_status_round, longest_status_round), stop);
  }
}

StatusWriter::Changes StatusWriter::changes(Strings namespaces) const {
  const LedgerSnapshot snapshot = replica_.ledger().snapshot();
  std::ranges::move(status::active_namespaces(snapshot), std::back_inserter(namespaces));
  Changes due;
  for (const auto& [key, hash] : stored_) {
    due.emplace(key, Value());
  }
  for (const status::QueueStatus& status : status::queue_statuses(snapshot, *plan_.get(), namespaces)) {
    const Key key{status.ns, status::status_object_name(status.queue)};
    Value json = status::to_json(status);
    if (const auto stored = stored_.find(key);
        stored != stored_.end() && stored->second == stable_hash(json.dump())) {
      due.erase(key);
    } else {
      due[key] = std::move(json);
    }
  }
  return due;
}

// It goes on from where the last round ended, so that busy queues cannot crowd out the rest.
bool StatusWriter::write_some(const Changes& changes, const std::stop_token& stop) {
  const std::size_t count = std::min(changes.size(), status_writes_per_round);
  for (std::size_t written = 0; written < count; ++written) {
    auto next = changes.upper_bound(last_written_);
    next = next == changes.end() ? changes.begin() : next;
    last_written_ = next->first;
    if (!write(next->first, next->second, stop) || !sleep_for(write_gap_, stop)) {
      return false;
    }
  }
  return count == changes.size();
}

// False if it is worth another try. One that is refused is left until it changes or the next list.
bool StatusWriter::write(const Key& key, const Value& status, const std::stop_token& stop) {
  const ApiResource api = status::queue_status_resource();
  const std::string path = kube::path_of(api, key.first, key.second);
  const bool deletes = !status.view().exists();
  const Value object = Value::object({{"apiVersion", api.api_version()},
                                      {"kind", api.kind},
                                      {"metadata", Value::object({{"name", key.second}})},
                                      {"status", status}});
  const kube::Response response = deletes
                                      ? replica_.client().remove(path, stop)
                                      : replica_.client().patch(path + "?fieldManager=queuegate&force=true",
                                                                object, kube::apply_patch_type, stop);
  log_error(response, stop);
  if (response.is_retryable()) {
    return false;
  }
  if (deletes) {
    stored_.erase(key);
  } else {
    stored_[key] = stable_hash(status.dump());
  }
  return true;
}

void StatusWriter::log_error(const kube::Response& response, const std::stop_token& stop) {
  const bool is_expected = stop.stop_requested() || response.status == kube::http_status::not_found ||
                           response.namespace_is_terminating();
  if (response.ok()) {
    errors_.clear();
  } else if (!is_expected) {
    errors_.report(response.problem());
  }
}

}  // namespace queuegate::controller
