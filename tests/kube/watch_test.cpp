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
  void current() override { note("current"); }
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
  Watcher watch() { return {api, clock, {.api = pod_kind().api}, diary}; }
};

// Answers each watch from a script, and lets the time pass that it took.
class ScriptedWatches final : public Client {
 public:
  struct Step {
    std::string body;
    Seconds length;
    Fault fault;
  };
  ScriptedWatches(Watched& world, Step first) : world_(world), first_(std::move(first)) {}

  Response send(const Request& request) override { return world_.api.send(request); }
  Response stream(const Request& request, const Receiver& receiver) override {
    if (request.path.find("watch=true") == std::string::npos || std::exchange(played_, true)) {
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
  REQUIRE(diary.reaches("[ +a ] current"));
  add("b");
  REQUIRE(diary.reaches("[ +a ] current +b"));
  api.expire_watches([&] { api.remove("/api/v1/pods/a"); });
  CHECK(diary.reaches("[ +a ] current +b stale:410 [ +b ] current"));
}

TEST_CASE_METHOD(Watched, "a watcher is not current before its watch is open", "[watch]") {
  std::atomic<int> refusals = 2;
  api.intercept([&](const Request& request) {
    const bool refused = request.path.find("watch=") != std::string::npos && refusals-- > 0;
    return refused ? std::optional(Response{.status = 429}) : std::nullopt;
  });
  const Watcher watcher = watch();
  CHECK(diary.reaches("[ ] stale:429 [ ] stale:429 [ ] current"));
}

TEST_CASE_METHOD(Watched, "a relist that was asked for is no fault", "[watch]") {
  Watcher watcher = watch();
  REQUIRE(diary.reaches("[ ] current"));
  watcher.relist();
  CHECK(diary.reaches("[ ] current [ ] current"));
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
  CHECK(diary.text() == "[ ] current");
}

TEST_CASE_METHOD(Watched, "a watch that stalls, or ends at once, makes the watcher stale", "[watch]") {
  const auto [length, fault] =
      GENERATE(table<Seconds, Fault>({{Seconds{13}, Fault::timed_out}, {Seconds{0}, Fault::none}}));
  ScriptedWatches client(*this, {.length = length, .fault = fault});
  const Watcher watcher(client, clock, {.api = pod_kind().api}, diary);
  CHECK(diary.reaches("[ ] current stale:0 [ ] current"));
}

}  // namespace queuegate::kube
