#include "queuegate/controller/status/status_writer.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "queuegate/controller/watches/gated_namespaces.hpp"
#include "queuegate/status/queue_status.hpp"
#include "small_site.hpp"

namespace queuegate::controller {
namespace {

constexpr const char* status_writes = "PATCH /apis/queuegate.io/v1/namespaces/";

struct StatusSite : SmallSite {
  std::unique_ptr<Replica> replica = serve();
  StatusWriter writer{replica->engine(), api, clock, std::chrono::milliseconds{0}};

  // Runs one round, and returns the number of objects that the round tried to apply.
  std::size_t round(const Strings& gated) {
    const std::size_t before = api.count(status_writes);
    writer.write_round(gated);
    return api.count(status_writes) - before;
  }

  // Null if the namespace has no status.
  Value status_in(const std::string& ns) {
    return api.get(kube::path_of(status::queue_status_resource(), ns, "main")).json().copy_at("/status");
  }
};

}  // namespace

TEST_CASE_METHOD(StatusSite, "a status is written when it changes, and deleted when it is not wanted",
                 "[statuses]") {
  CHECK(round({"idle"}) == 1);
  CHECK(status_in("idle")["fullestLimit"].text() == "cpu 0/4");
  CHECK_FALSE(writer.write_round({"idle"}));

  api.store(job_kind().api, stored_job("train", 3));
  REQUIRE(comes_to_have_room_for(*replica, 1));
  CHECK(round({"idle"}) == 2);
  CHECK(status_in("idle")["fullestLimit"].text() == "cpu 3/4");
  CHECK(status_in("team")["running"].integer() == 1);

  CHECK(round({}) == 0);
  CHECK_FALSE(status_in("idle").view().exists());
  CHECK(api.count(status_writes) == 3);
}

TEST_CASE_METHOD(StatusSite, "after a list, only the statuses that differ are written", "[statuses]") {
  REQUIRE(round({"kept", "edited"}) == 2);
  api.store(status::queue_status_resource(),
            test::yaml("{metadata: {name: main, namespace: edited}, status: {running: 7}}"));
  REQUIRE(writer.read_stored());
  CHECK(round({"kept", "edited"}) == 1);
  CHECK(status_in("edited")["running"].integer() == 0);
  CHECK(api.count(std::string(status_writes) + "kept/") == 1);

  api.intercept(refuse_paths("/queuestatuses", 404));
  CHECK_FALSE(writer.read_stored());
}

TEST_CASE_METHOD(StatusSite, "a status is tried again only if its failure may pass", "[statuses]") {
  const auto [status, again] = GENERATE(table<int, bool>({{403, false}, {429, true}, {500, true}}));
  api.intercept(refuse_paths("/queuestatuses", status));
  CHECK(round({"team"}) == 1);
  CHECK(round({"team"}) == (again ? 1U : 0U));
}

TEST_CASE("the gated namespaces are not taken for none after a failure that may pass", "[statuses]") {
  Wakeup changed;
  GatedNamespaces gated(changed);
  gated.begin_list();
  gated.stale({.status = 500});
  CHECK_FALSE(gated.is_known());

  gated.begin_list();
  gated.observe(test::yaml("{metadata: {name: first}}"));
  gated.end_list();
  CHECK(gated.is_known());
  gated.observe(test::yaml("{metadata: {name: second}}"));
  gated.observe(test::yaml("{metadata: {name: first, deletionTimestamp: now}}"));
  CHECK(gated.names() == Strings{"second"});
}

}  // namespace queuegate::controller
