#pragma once

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "queuegate/base/text/text.hpp"
#include "queuegate/kube/client/api.hpp"

namespace queuegate::test {

// Waits for what another thread will do.
inline bool eventually(const std::function<bool()>& holds) {
  const auto deadline = std::chrono::steady_clock::now() + Seconds{30};
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) {
      return false;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{2});
  }
  return true;
}

// An API server in memory: discovery, get, create, update, apply, JSON Patch, delete, list and watch, with
// resourceVersions.
class FakeApi final : public kube::Client {
 public:
  using Interceptor = std::function<std::optional<kube::Response>(const kube::Request&)>;

  // The interceptor may answer a request in the server's place.
  void intercept(Interceptor interceptor) {
    const std::scoped_lock lock(mutex_);
    interceptor_ = std::move(interceptor);
  }

  // What discovery lists.
  void serve(std::vector<ApiResource> resources) {
    const std::scoped_lock lock(mutex_);
    served_ = std::move(resources);
  }

  // Ends the open watches with a 410, and sends none of the changes that `meanwhile` makes.
  void expire_watches(const std::function<void()>& meanwhile = [] {}) {
    set_muted(true);
    meanwhile();
    set_muted(false);
  }

  // Creates or replaces the object.
  void store(const ApiResource& api, Value object) {
    const Target target =
        parse(kube::path_of(api, object["metadata"]["namespace"].text(), object["metadata"]["name"].text()));
    const std::scoped_lock lock(mutex_);
    write(target, std::move(object));
  }

  // How many requests so far began like "GET /api/v1/pods".
  [[nodiscard]] std::size_t count(std::string_view start) const {
    const std::scoped_lock lock(mutex_);
    return static_cast<std::size_t>(
        std::ranges::count_if(requests_, [&](const std::string& line) { return line.starts_with(start); }));
  }

  kube::Response send(const kube::Request& request) override {
    if (auto answer = intercepted(request)) {
      return *answer;
    }
    const std::scoped_lock lock(mutex_);
    const Target target = parse(request.path);
    return target.resource.empty() ? describe(request.path) : act(request, target);
  }

  kube::Response stream(const kube::Request& request, const kube::Receiver& receiver) override {
    if (request.path.find("watch=true") == std::string::npos) {
      const kube::Response response = send(request);
      return !response.ok() || receiver.data(response.body) ? response
                                                            : kube::Response{.fault = kube::Fault::broken};
    }
    if (auto answer = intercepted(request)) {
      return *answer;
    }
    receiver.opened();
    auto next =
        static_cast<std::size_t>(parse_integer(request.path.substr(request.path.rfind('=') + 1)).value_or(0));
    while (const auto event = await_event(parse(request.path).resource, next, request.stop)) {
      if (!receiver.data(*event)) {
        break;
      }
    }
    return {.fault = kube::Fault::broken};
  }

 private:
  static constexpr int ok = 200;

  struct Target {
    std::string resource;
    std::string ns;
    std::string name;
    auto operator<=>(const Target&) const = default;
  };

  static Target parse(const std::string& path) {
    Strings parts = split(path.substr(0, path.find('?')), '/');
    parts.erase(parts.begin(),
                parts.begin() + std::min<std::ptrdiff_t>(std::ssize(parts), parts[0] == "api" ? 2 : 3));
    std::string ns;
    if (parts.size() > 2) {
      ns = parts[1];
      parts.erase(parts.begin(), parts.begin() + 2);
    }
    parts.resize(2);
    return {.resource = parts[0], .ns = ns, .name = parts[1]};
  }

  static kube::Response answer(const Value& body) { return {.status = ok, .body = body.dump()}; }

  // Enough for the patches that queuegate makes, which never insert into the middle of an array.
  static Value patched(Value object, JsonView patch) {
    for (const JsonView step : patch.items()) {
      if (step["op"].text() == "remove") {
        object.erase(step["path"].text());
      } else {
        object.set(step["path"].text(), step["value"]);
      }
    }
    return object;
  }

  void set_muted(bool muted) {
    const std::scoped_lock lock(mutex_);
    muted_ = muted;
    // An event of no resource moves the version on, so that every open watch is too old.
    events_.emplace_back();
    oldest_ = events_.size();
    changed_.notify_all();
  }

  std::optional<kube::Response> intercepted(const kube::Request& request) {
    std::unique_lock lock(mutex_);
    requests_.push_back(request.method + " " + request.path);
    const Interceptor interceptor = interceptor_;
    lock.unlock();
    return interceptor ? interceptor(request) : std::nullopt;
  }

  std::optional<std::string> await_event(const std::string& resource, std::size_t& next,
                                         const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return !muted_ && next < events_.size(); }) &&
           !stop.stop_requested()) {
      if (next < oldest_) {
        return R"({"type":"ERROR","object":{"code":410}})";
      }
      if (const auto& [of, text] = events_[next++]; of == resource) {
        return text;
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] kube::Response describe(const std::string& path) const {
    Value document = Value::object();
    for (const ApiResource& api : served_) {
      const Value versions = Value::array({Value::object({{"version", api.version}})});
      if (path == "/apis") {
        document.put("groups", document["groups"].exists() ? Value(document["groups"]) : Value::array());
        document.set("/groups/-", Value::object({{"name", api.group}, {"versions", versions}}));
      } else if (path == "/apis/" + api.api_version()) {
        document.put("resources",
                     document["resources"].exists() ? Value(document["resources"]) : Value::array());
        document.set("/resources/-", Value::object({{"name", api.resource}}));
      }
    }
    return answer(document);
  }

  [[nodiscard]] kube::Response list(const Target& target) const {
    Value items = Value::array();
    for (const auto& [key, object] : objects_) {
      if (key.resource == target.resource && (target.ns.empty() || key.ns == target.ns)) {
        items.push(object);
      }
    }
    const Value metadata = Value::object({{"resourceVersion", std::to_string(events_.size())}});
    return answer(Value::object({{"metadata", metadata}, {"items", items}}));
  }

  kube::Response act(const kube::Request& request, Target target) {
    Value body = parse_json(request.body).value_or(Value{});
    if (request.method == "POST") {
      target.name = body["metadata"]["name"].text();
      return objects_.contains(target) ? kube::Response{.status = kube::http_status::conflict}
                                       : write(target, std::move(body));
    }
    if (target.name.empty()) {
      return list(target);
    }
    if (request.content_type == kube::apply_patch_type) {
      body.set("/metadata/namespace", target.ns);
      return write(target, std::move(body));
    }
    const auto found = objects_.find(target);
    if (found == objects_.end()) {
      return {.status = kube::http_status::not_found};
    }
    if (request.content_type == kube::json_patch_type) {
      body = patched(found->second, body);
    }
    if (request.method == "PUT" || request.content_type == kube::json_patch_type) {
      const bool fresh = body["metadata"]["resourceVersion"] == found->second["metadata"]["resourceVersion"];
      return fresh ? write(target, std::move(body)) : kube::Response{.status = kube::http_status::conflict};
    }
    if (request.method == "DELETE") {
      record("DELETED", target, found->second);
      return answer(objects_.extract(found).mapped());
    }
    return answer(found->second);
  }

  kube::Response write(const Target& target, Value object) {
    record(objects_.contains(target) ? "MODIFIED" : "ADDED", target, object);
    return answer(objects_[target] = std::move(object));
  }

  void record(std::string_view type, const Target& target, Value& object) {
    object.set("/metadata/resourceVersion", std::to_string(events_.size() + 1));
    events_.emplace_back(target.resource, Value::object({{"type", type}, {"object", object}}).dump() + "\n");
    changed_.notify_all();
  }

  mutable std::mutex mutex_;
  std::condition_variable_any changed_;
  Interceptor interceptor_;
  std::vector<ApiResource> served_;
  std::map<Target, Value> objects_;
  // Each event's resource and text. An object's version is its event's number.
  std::vector<std::pair<std::string, std::string>> events_;
  std::size_t oldest_ = 0;
  bool muted_ = false;
  Strings requests_;
};

}  // namespace queuegate::test
