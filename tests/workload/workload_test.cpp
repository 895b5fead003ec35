#include "queuegate/workload/workload.hpp"

#include <catch2/catch_test_macros.hpp>

#include "queuegate/workload/progress.hpp"
#include "queuegate/workload/stamps.hpp"
#include "support/yaml.hpp"

using namespace queuegate;
using test::yaml;

namespace {

std::int64_t pods_of_job(std::string_view text, Stage stage = Stage::stored) {
  Value job = yaml(text);
  job.set("/spec/template/spec/containers/-", Value::object());
  return read_workload(job_kind(), job, "team", ClusterState(), stage).pods;
}

}  // namespace

TEST_CASE("a Job counts the pods that it can still run at once") {
  CHECK(pods_of_job("{spec: {parallelism: 50, completions: 2}}") == 2);
  CHECK(pods_of_job("{spec: {parallelism: 0}}") == 0);
  CHECK(pods_of_job("{spec: {parallelism: 4, completions: 10}, status: {succeeded: 6}}") == 4);
  CHECK(pods_of_job("{spec: {parallelism: 4, completions: 10}, status: {succeeded: 8}}") == 2);
  CHECK(pods_of_job(
            "{spec: {parallelism: 4, completions: 10}, status: {succeeded: 3, failedIndexes: '1,3-5'}}") ==
        3);
  CHECK(pods_of_job("{spec: {parallelism: 4}, status: {succeeded: 1}}") == 3);
  CHECK(pods_of_job("{spec: {parallelism: 1}, status: {active: 1, terminating: 3}}") == 4);
  CHECK(pods_of_job("{spec: {parallelism: 4}, status: {succeeded: 3}}", Stage::submitted) == 4);
}

TEST_CASE("a Job is finished by Complete or Failed alone") {
  const auto finished = [](const std::string& condition) {
    return read_progress(job_kind(), yaml("{status: {conditions: [" + condition + "]}}")).finished;
  };
  CHECK(finished("{type: Complete, status: 'True'}"));
  CHECK(finished("{type: Failed, status: 'True'}"));
  CHECK_FALSE(finished("{type: Failed, status: 'False'}"));
  CHECK_FALSE(finished("{type: SuccessCriteriaMet, status: 'True'}"));
}

TEST_CASE("maxExecTime shortens the wall time only under Kueue") {
  const Value job = yaml(
      "{metadata: {labels: {kueue.x-k8s.io/max-exec-time-seconds: '60'}}, spec: {activeDeadlineSeconds: "
      "90}}");
  CHECK(read_wall_time(job_kind(), job, true) == Seconds{60});
  CHECK(read_wall_time(job_kind(), job, false) == Seconds{90});
}

TEST_CASE("groups with commas survive their stamp") {
  const Strings groups{"cn=staff,dc=example", "100%2C", "plain"};
  CHECK(decode_groups(encode_groups(groups)) == groups);
}
