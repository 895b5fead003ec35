#include <fmt/format.h>

#include <atomic>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "queuegate/kube/watch/watch_stream.hpp"
#include "support/fake_api.hpp"

namespace queuegate::kube {
namespace {

// Writes each call down as a word.
class Diary final : public Observer {
 public:
  void begin_list() override { note("["); }
  void end_list() override { note("]"); }
  void observe(JsonView object) override { note("+" + object["metadata"]["name"].str()); }
  void forget(JsonView object) override { note("-" + object["metadata"]["name"].str()); }
  void synced() override { note("synced"); }
  void stale(const Response& cause) override { note(fmt::format("stale:{}", cause.status)); }

  [[nodiscard]] std::string text() const {
    const std::scoped_lock lock(mutex_);
    return join(words_, " ");
  }
  [[nodiscard]] bool reaches(std::string_view start) const {
    return test::eventually([&] { return text().starts_with(start); });
  }

 private:
  void note(std::string word) {
    const std::scoped_lock lock(mutex_);
    words_.push_back(std::move(word));
  }
  mutable std::mutex mutex_;
  Strings words_;
};

struct Watched {
  test::FakeApi api;
  ManualClock clock{Time{}};
  Diary diary;

  void add(const char* name) {
    api.store(pod_kind().api, Value::object({{"metadata", Value::object({{"name", name}})}}));
  }
  Watcher watch(WatchOptions options = {}) {
    return {api, clock, {.api = pod_kind().api}, diary, std::move(options)};
  }
  // Makes the collection seem large to catch_up(), and etcd seem to be at this version.
  void pretend_many_at(const char* version) {
    api.intercept([version](const Request& request) {
      const std::string page = fmt::format(
          R"({{"metadata":{{"resourceVersion":"{}","continue":"more","remainingItemCount":9999}}}})",
          version);
      return request.path.ends_with("?limit=1") ? std::optional(Response{.status = 200, .body = page})
                                                : std::nullopt;
    });
  }
};

// Answers one watch from a script, and lets that watch's time pass. The script is for the first watch whose
// path contains `part`.
class ScriptedWatches final : public Client {
 public:
  struct Step {
    std::string body;
    Seconds length;
    Fault fault;
  };
  ScriptedWatches(Watched& world, Step first, std::string part = "watch=true")
      : world_(world), first_(std::move(first)), part_(std::move(part)) {}

  Response send(const Request& request) override { return world_.api.send(request); }
  Response stream(const Request& request, const Receiver& receiver) override {
    if (request.path.find(part_) == std::string::npos || std::exchange(played_, true)) {
      return world_.api.stream(request, receiver);
    }
    receiver.opened();
    receiver.data(first_.body);
    world_.clock.advance(first_.length);
    return {.status = first_.fault == Fault::none ? 200 : 0, .fault = first_.fault, .fault_text = "scripted"};
  }

 private:
  Watched& world_;
  Step first_;
  std::string part_;
  bool played_ = false;
};

}  // namespace

TEST_CASE("a watch gives the same events however it is cut", "[watch]") {
  const std::string_view body =
      R"({"type":"ADDED","object":{"metadata":{"name":"a}\"\\","resourceVersion":"1"}}}
{"type":"MODIFIED","object":{"metadata":{"name":"b[{","resourceVersion":"2"},"x":[{}]}}
{
  "type": "DELETED", "object": {"metadata": {"name": "c", "resourceVersion": "3"}}
}{"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"9"}}}
{"type":"ADDED","object":{"metadata":{"name":"half","resourceVersion":"10")";
  const std::size_t piece = GENERATE(1, 2, 3, 7, 64, 1000);
  Diary diary;
  WatchStream stream(diary, "0");
  for (std::size_t offset = 0; offset < body.size(); offset += piece) {
    REQUIRE(stream.feed(body.substr(offset, piece)));
  }
  CHECK(diary.text() == R"(+a}"\ +b[{ -c)");
  CHECK(stream.resource_version() == "9");
}

TEST_CASE("an ERROR event or garbage ends a watch", "[watch]") {
  const auto [body, status] = GENERATE(table<std::string, int>({
      {R"({"type":"ERROR","object":{"code":410}})", 410},
      {R"({"type":"ERROR","object":{"code":200}})", 400},
      {R"({"type":"RENAMED","object":{"metadata":{"resourceVersion":"2"}}})", 0},
      {R"({"type":"ADDED","object":{}})", 0},
      {"}", 0},
      {"{not json}", 0},
  }));
  CAPTURE(body);
  Diary diary;
  WatchStream stream(diary, "1");
  CHECK_FALSE(stream.feed(body));
  CHECK_FALSE(stream.feed(R"({"type":"ADDED","object":{"metadata":{"resourceVersion":"2"}}})"));
  CHECK(stream.failure().value_or(Response{.status = -1}).status == status);
  CHECK(diary.text().empty());
}

TEST_CASE("an event without end is refused at the limit", "[watch]") {
  Diary diary;
  WatchStream stream(diary, "1");
  CHECK(stream.feed(R"({"type":")"));
  CHECK_FALSE(stream.feed(std::string(JsonSplitter::largest_piece, 'x')));
}

TEST_CASE_METHOD(Watched, "a watcher lists, watches, and lists again when its version has expired",
                 "[watch]") {
  add("a");
  const Watcher watcher = watch();
  REQUIRE(diary.reaches("[ +a ] synced"));
  add("b");
  REQUIRE(diary.reaches("[ +a ] synced +b"));
  api.expire_watches([&] { api.remove("/api/v1/pods/a"); });
  CHECK(diary.reaches("[ +a ] synced +b stale:410 [ +b ] synced"));
}

TEST_CASE_METHOD(Watched, "a watcher is not synced before its watch is open", "[watch]") {
  std::atomic<int> refusals = 2;
  api.intercept([&](const Request& request) {
    const bool refused = request.path.find("watch=") != std::string::npos && refusals-- > 0;
    return refused ? std::optional(Response{.status = 429}) : std::nullopt;
  });
  const Watcher watcher = watch();
  CHECK(diary.reaches("[ ] stale:429 stale:429 synced"));
}

TEST_CASE_METHOD(Watched, "a relist that was asked for is no fault", "[watch]") {
  Watcher watcher = watch();
  REQUIRE(diary.reaches("[ ] synced"));
  watcher.relist();
  CHECK(diary.reaches("[ ] synced [ ] synced"));
}

TEST_CASE_METHOD(Watched, "a relist that is asked for during every list lets each list finish", "[watch]") {
  add("a");
  std::atomic<Watcher*> running = nullptr;
  api.intercept([&](const Request& request) -> std::optional<Response> {
    if (request.path.find("limit=") != std::string::npos &&
        test::eventually([&] { return running != nullptr; })) {
      running.load()->relist();
    }
    return request.stop.stop_requested() ? std::optional(Response{.fault = Fault::broken}) : std::nullopt;
  });
  Watcher watcher = watch();
  running = &watcher;
  CHECK(diary.reaches("[ +a ] synced [ +a ] synced"));
  api.intercept({});
  // No call of the interceptor may outlast the watcher.
  REQUIRE(test::eventually([&] { return watcher.last_heard().has_value(); }));
}

TEST_CASE_METHOD(Watched, "a 429 in the middle of a watch resumes from the last event", "[watch]") {
  add("a");
  ScriptedWatches client(*this, {.body = R"({"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"42"}}}
                                            {"type":"ERROR","object":{"code":429}})"});
  const Watcher watcher(client, clock, {.api = pod_kind().api}, diary, {.timeout = Seconds{7}});
  CHECK(diary.reaches("[ +a ] synced stale:429 synced"));
  CHECK(api.count(
            "GET /api/v1/pods?watch=true&allowWatchBookmarks=true&timeoutSeconds=7&resourceVersion=42") == 1);
}

TEST_CASE_METHOD(Watched, "a large collection has caught up only at an event past etcd's version",
                 "[watch]") {
  std::atomic<int> events_caused = 0;
  Watcher watcher = watch({.cause_event = [&](const std::stop_token&) { ++events_caused; }});
  REQUIRE(diary.reaches("[ ] synced"));
  pretend_many_at("3");
  watcher.catch_up();
  REQUIRE(test::eventually([&] { return events_caused == 1; }));
  add("a");
  add("b");
  REQUIRE(diary.reaches("[ ] synced +a +b"));
  CHECK(watcher.is_catching_up());

  api.remove("/api/v1/pods/a");
  CHECK(test::eventually([&] { return !watcher.is_catching_up(); }));
  CHECK(diary.text() == "[ ] synced +a +b -a synced");
}

TEST_CASE_METHOD(Watched, "a 429 does not excuse a watcher from catching up", "[watch]") {
  ScriptedWatches client(*this, {.body = R"({"type":"ERROR","object":{"code":429}})"}, "timeoutSeconds=3");
  Watcher watcher(client, clock, {.api = pod_kind().api}, diary);
  REQUIRE(diary.reaches("[ ] synced"));
  pretend_many_at("1");
  watcher.catch_up();
  REQUIRE(test::eventually([&] { return api.count("GET /api/v1/pods?watch") == 2; }));
  add("a");
  CHECK(diary.reaches("[ ] synced stale:429 +a synced"));
}

TEST_CASE_METHOD(Watched, "a quiet collection catches up by a bookmark, or else by a list", "[watch]") {
  const auto [body, expected] = GENERATE(table<std::string, std::string>({
      {R"({"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"7"}}})", "[ ] synced synced"},
      {R"({"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"0"}}})", "[ ] synced [ ] synced"},
      {"", "[ ] synced [ ] synced"},
  }));
  ScriptedWatches client(*this, {.body = body, .length = Seconds{3}}, "timeoutSeconds=3");
  Watcher watcher(client, clock, {.api = pod_kind().api}, diary);
  REQUIRE(diary.reaches("[ ] synced"));
  pretend_many_at("7");
  watcher.catch_up();
  CHECK(test::eventually([&] { return !watcher.is_catching_up(); }));
  CHECK(diary.text() == expected);
}

TEST_CASE_METHOD(Watched, "a collection is listed to catch up if it is small or its versions are no guide",
                 "[watch]") {
  add("a");
  Watcher watcher = watch();
  REQUIRE(diary.reaches("[ +a ] synced"));
  SECTION("small") {
    add("a");
    REQUIRE(diary.reaches("[ +a ] synced +a"));
  }
  SECTION("etcd went back") { pretend_many_at("0"); }
  SECTION("not a number") { pretend_many_at("x7"); }
  watcher.catch_up();
  CHECK(test::eventually([&] { return !watcher.is_catching_up(); }));
  CHECK(diary.text().ends_with(" [ +a ] synced"));
}

TEST_CASE_METHOD(Watched, "a watch that ends is resumed from its last bookmark", "[watch]") {
  const Fault ending = GENERATE(Fault::none, Fault::broken);
  ScriptedWatches client(*this,
                         {.body = R"({"type":"BOOKMARK","object":{"metadata":{"resourceVersion":"42"}}})",
                          .length = Seconds{10},
                          .fault = ending});
  const Watcher watcher(client, clock, {.api = pod_kind().api}, diary);
  CHECK(test::eventually([&] {
    return api.count(
               "GET /api/v1/pods?watch=true&allowWatchBookmarks=true&timeoutSeconds=10&resourceVersion=42") ==
           1;
  }));
  CHECK(diary.text() == "[ ] synced");
}

TEST_CASE_METHOD(Watched, "a watch that stalls, or ends at once, makes the watcher stale", "[watch]") {
  const auto [length, fault] =
      GENERATE(table<Seconds, Fault>({{Seconds{13}, Fault::timed_out}, {Seconds{0}, Fault::none}}));
  ScriptedWatches client(*this, {.length = length, .fault = fault});
  const Watcher watcher(client, clock, {.api = pod_kind().api}, diary);
  CHECK(diary.reaches("[ ] synced stale:0 [ ] synced"));
}

}  // namespace queuegate::kube
