#include "queuegate/controller/status/held_events.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "small_site.hpp"

namespace queuegate::controller {
namespace {

using schedule::Cause;

struct EventSite : SmallSite {
  std::unique_ptr<Replica> replica = serve();
  schedule::Plan plan;
  HeldEvents events{replica->engine(), api, clock,
                    [this](std::string_view kind) { return replica->resource_of(kind); }};

  [[nodiscard]] RecordPtr held(const std::string& name) const {
    WorkloadRecord record = job_record(*replica->engine().policy(), stored_job(name, 1));
    record.uid = "uid-" + name.substr(0, 10);
    record.held_since = site_epoch;
    return std::make_shared<const WorkloadRecord>(std::move(record));
  }

  void hold(const Strings& names, Cause cause = Cause::limit, const std::string& message = "it is full") {
    schedule::Plan next;
    for (const std::string& name : names) {
      next.waiting.push_back({.workload = held(name),
                              .reason = {.cause = cause, .topic = "cpu", .message = message},
                              .place = next.waiting.size() + 1});
    }
    plan = std::move(next);
  }

  Value stored_events() { return api.get("/api/v1/namespaces/team/events").json().copy_at("/items"); }

  // Runs a round, and gives "TYPE REASON: MESSAGE" for each new Event.
  Strings round() {
    events.tell(plan);
    Strings told;
    const Value stored = stored_events();
    for (const JsonView event : stored.view().items()) {
      told.push_back(
          fmt::format("{} {}: {}", event["type"].text(), event["reason"].text(), event["message"].text()));
      api.remove("/api/v1/namespaces/team/events/" + event["metadata"]["name"].str());
    }
    return told;
  }
};

}  // namespace

TEST_CASE_METHOD(EventSite, "a held workload is told each new reason, but not each new number", "[events]") {
  hold({"train"});
  CHECK(round() == Strings{"Normal Held: Waiting at place 1 in queue main: it is full"});
  hold({"train"}, Cause::never_fits, "it is too large");
  CHECK(round().empty());
  clock.advance(Seconds{2});
  CHECK(round() == Strings{"Warning Held: Waiting at place 1 in queue main: it is too large"});
  hold({"train"}, Cause::never_fits, "it is far too large");
  clock.advance(Seconds{2});
  CHECK(round().empty());
  // Before the API server drops the last one.
  clock.advance(std::chrono::minutes{50});
  CHECK(round().size() == 1);
}

TEST_CASE_METHOD(EventSite, "an Event points at its workload, however long the name", "[events]") {
  const std::string name(253, 'x');
  hold({name});
  events.tell(plan);
  const Value stored = stored_events();
  CHECK(is_dns_subdomain(stored.at("/0/metadata/name").text()));
  CHECK(stored.at("/0/involvedObject").dump() ==
        test::yaml("{apiVersion: batch/v1, kind: Job, namespace: team, uid: uid-xxxxxxxxxx, name: " + name +
                   "}")
            .dump());
}

TEST_CASE_METHOD(EventSite, "only a workload that was told to wait is told of its release", "[events]") {
  hold({"waited"});
  REQUIRE(round().size() == 1);
  clock.advance(Seconds{90});
  hold({});
  events.released(held("waited"));
  events.released(held("went-straight-through"));
  CHECK(round() == Strings{"Normal Released: Released from queue main after 1m30s"});
}

TEST_CASE_METHOD(EventSite, "a long line is told ten at a time", "[events]") {
  Strings names;
  for (int index = 0; index < 15; ++index) {
    names.push_back(fmt::format("job-{}", index));
  }
  hold(names);
  CHECK(events.tell(plan));
  CHECK(stored_events().view().size() == 10);
  CHECK_FALSE(events.tell(plan));
  CHECK(stored_events().view().size() == 15);
}

TEST_CASE_METHOD(EventSite, "an Event is tried again only if its failure may pass", "[events]") {
  const auto [status, again] = GENERATE(table<int, bool>({{403, false}, {429, true}, {500, true}}));
  hold({"first", "second"});
  api.intercept(refuse_paths("/events", status));
  CHECK(events.tell(plan) == again);
  CHECK(api.count("POST /api/v1/namespaces/team/events") == (again ? 1U : 2U));
  api.intercept({});
  CHECK(round().size() == (again ? 2U : 0U));
}

}  // namespace queuegate::controller
