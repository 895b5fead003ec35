#include "decide/rows.hpp"

namespace queuegate::test {

TEST_CASE("a workload needs a queue that its namespace is offered") {
  ToyCluster cluster(document("Queue", "${namespace}-user-queue") +
                     document("Queue", "other", "{namespaces: [elsewhere]}"));
  check_rows(cluster, {{"its own", job().queue("team-user-queue"), ""},
                       {"on the template alone",
                        job().no_queue().in_pod(label_pointer("", queue_label), "team-user-queue"), ""},
                       {"an empty label", job().queue(""), "queue-missing"},
                       {"another namespace's", job().queue("lab-user-queue"), "queue-unknown"},
                       {"not offered here", job().queue("other"), "queue-unknown"}});
  CHECK(cluster.dry_run(job().no_queue()).text() ==
        "  queue-missing: the Job has no queue\n    fix: add the label kueue.x-k8s.io/queue-name: "
        "team-user-queue\n");
  CHECK_THAT(cluster.dry_run(job().queue("team-user-qeueu")).text(),
             ContainsSubstring("did you mean kueue.x-k8s.io/queue-name: team-user-queue?"));
}

TEST_CASE("the default queue becomes the label") {
  ToyCluster cluster(document("Settings", "site", "{defaultQueue: main}") + main_queue());
  CHECK(label_of(cluster.create(job().no_queue()).object, queue_label) == "main");
}

TEST_CASE("a queue that was removed admits nothing") {
  const PolicyPtr earlier = policy_from(main_queue());
  ToyCluster cluster("", {.earlier_queues = {earlier->literal_queues.begin()->second.definition}});
  CHECK_THAT(cluster.dry_run(job()).text(), ContainsSubstring("queue-unknown: queue main was removed"));
}

TEST_CASE("a queue that is named in the wrong place is pointed out") {
  ToyCluster cluster(main_queue());
  const Builder labelled = job().no_queue().label("app", "x");
  CHECK_THAT(cluster.dry_run(labelled.in_pod(label_pointer("", queue_label), "main")).text(),
             ContainsSubstring("main; it counts in the Job's own metadata, not in its pod template's"));
  CHECK_THAT(cluster.dry_run(labelled.annotation(queue_label, "main")).text(),
             ContainsSubstring("main; an annotation of that name does not count"));
  CHECK_THAT(cluster.dry_run(labelled.label("kueue.x-k8s.io/queue_name", "main")).text(),
             ContainsSubstring("main; the label kueue.x-k8s.io/queue_name has another key"));
  CHECK(cluster.dry_run(labelled.label(priority_class_label, "low")).text().ends_with("queue-name: main\n"));
}

TEST_CASE("a default queue or a route that is named after the user asks for one") {
  ToyCluster cluster(document("Settings", "site", "{defaultQueue: 'u-${user}'}") +
                     document("Queue", "u-${user}") + main_queue("{routeTo: ['u-${user}']}"));
  check_rows(cluster, {{"by default", job().no_queue(), ""}, {"routed", job(), ""}});
  CHECK_THAT(cluster.dry_run(job().no_queue(), {.user = ""}).text(), ContainsSubstring("name one with --as"));
  CHECK_THAT(cluster.dry_run(job(), {.user = ""}).text(), ContainsSubstring("name one with --as"));
}

}  // namespace queuegate::test
