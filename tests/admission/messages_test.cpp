#include <catch2/catch_test_macros.hpp>

#include "queuegate/admission/review.hpp"
#include "support/golden.hpp"
#include "support/toy_cluster.hpp"

namespace queuegate::test {
namespace {

// Keeps the parts of the answer that kubectl prints.
void check_answer(const std::string& title, const Admitted& admitted) {
  const admission::Review review{.uid = "uid",
                                 .kind = admitted.object["kind"].str(),
                                 .operation = "CREATE",
                                 .submission = {.object = admitted.object}};
  const Value answer = parse_json(admission::answer_with_verdict(review, admitted.decision)).value();
  const JsonView response = answer["response"];
  std::string text;
  for (const JsonView warning : response["warnings"].items()) {
    text += "Warning: " + warning.str() + "\n";
  }
  text += response["allowed"].is_true()
              ? "allowed"
              : response["status"]["code"].scalar() + " " + response["status"]["message"].str();
  check_golden("admission", title, text);
}

std::string routed_site() {
  return main_queue("{routeTo: [short, staff]}") +
         document("Queue", "short", "{require: {wallTime: {max: 1h}}}") +
         document("Queue", "staff", "{access: {groups: [staff]}}");
}

}  // namespace

TEST_CASE("the refusals of an admission answer") {
  const Builder job = Builder::job();
  ToyCluster cluster(main_queue("{require: {pods: {max: 2}}, limits: [{max: {nvidia.com/gpu: 4}}]}") +
                     document("Rule", "short", "{cap: {wallTime: 1h}, message: long Jobs block the GPUs}"));
  check_answer("two errors and a warning", cluster.dry_run(job.gpus(2).parallelism(3).wall_time(7200)));
  check_answer("a generated name",
               cluster.dry_run(job.no_queue().name("train-x7k2p").with("/metadata/generateName", "train-")));
  check_answer("a template", cluster.dry_run(Builder::cron_job().gpus(8)));
  cluster.create(job.name("stored").gpus(2));
  check_answer("over a limit", cluster.dry_run(job.gpus(3)));
  cluster.admit(job.name("not-yet-stored").gpus(2));
  check_answer("over a limit, perhaps only for a moment", cluster.dry_run(job.gpus(1)));
  check_answer("no route", ToyCluster(routed_site()).dry_run(job));
}

TEST_CASE("the warnings of an admission answer") {
  const Builder job = Builder::job();
  ToyCluster cluster(main_queue("{limits: [{max: {jobs: 1}, whenExceeded: wait}]}"));
  cluster.store(job.name("running"));
  check_answer("held", cluster.dry_run(job));
  const std::string warn_mode = document("Settings", "site", "{mode: warn}");
  check_answer("warn mode: no route", ToyCluster(warn_mode + routed_site()).dry_run(job));
  check_answer(
      "warn mode: a hold and an edit",
      ToyCluster(warn_mode + main_queue("{pauseScheduling: true, defaults: {wallTime: 1h}}")).dry_run(job));
}

}  // namespace queuegate::test
