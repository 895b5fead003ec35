#include "decide/rows.hpp"

namespace queuegate::test {
namespace {

Value repeated(const std::string& item, int count) {
  const Value one = yaml(item);
  Value list = Value::array();
  for (int index = 0; index < count; ++index) {
    list.push(one);
  }
  return list;
}

Builder with_containers(const Builder& workload, int count) {
  return workload.in_pod("/spec/containers", repeated("{name: c, image: app}", count));
}

}  // namespace

TEST_CASE("a workload may have 10,000 containers and affinity terms together") {
  ToyCluster cluster(main_queue() + document("Settings", "site", "{exempt: {users: [root]}}"));
  const Builder widest = with_containers(job(), 10'000);
  const Builder too_wide = widest.term("{key: zone, operator: Exists}");
  check_rows(cluster,
             {{"at the limit", widest, ""},
              {"a term more", too_wide, "invalid"},
              {"an init container more", widest.in_pod("/spec/initContainers/-", yaml("{}")), "invalid"},
              {"a service", with_containers(Builder::holder("Deployment"), 10'001), "invalid"},
              {"an exempt user", too_wide, "", {.user = "root"}}});
  CHECK_THAT(
      cluster.dry_run(too_wide).text(),
      ContainsSubstring("the Job has 10001 containers and node affinity terms, and the limit is 10000"));
}

TEST_CASE("a stored workload past the limit on parts can be edited, but cannot gain any") {
  ToyCluster cluster(main_queue());
  const Admitted old{.object = cluster.store(with_containers(Builder::holder("Deployment"), 10'001))};
  CHECK(cluster.update(old.changed("/metadata/labels/note", "x")).codes().empty());
  CHECK(cluster.update(old.changed("/spec/template/spec/containers/-", yaml("{name: d}"))).codes() ==
        "invalid");
}

TEST_CASE("a forged edits stamp cannot bring in more parts than a manifest may have") {
  ToyCluster cluster(main_queue());
  const auto containers_after_undoing = [&cluster](int count) {
    const Value manifest = job();
    const std::string path = "/spec/template/spec/containers";
    const Value edit =
        Value::object({{"path", path}, {"now", manifest.at(path)}, {"was", repeated("{}", count)}});
    return cluster.mutate(Value(job().annotation(stamp::edits, Value::array({edit}).dump())))
        .object.at(path)
        .size();
  };
  CHECK(containers_after_undoing(3) == 3);
  CHECK(containers_after_undoing(10'001) == 1);
}

TEST_CASE("one condition gives at most 10,000 findings") {
  ToyCluster cluster(main_queue("{require: {podField: {/spec/containers/*/args/*: {notIn: [bad]}}}}"));
  const Admitted admitted = cluster.dry_run(job().in_pod("/spec/containers/0/args", repeated("bad", 10'001)));
  CHECK_FALSE(admitted.allowed());
  CHECK(admitted.judgement.findings.size() == 10'000);
}

TEST_CASE("among many old violations, an update's new image is still refused") {
  ToyCluster cluster(main_queue());
  const Admitted created = cluster.create(with_containers(job(), 300));
  cluster.set_policy(main_queue("{require: {image: {matches: ['registry.example/*']}}}"));
  CHECK(cluster.update(created.changed("/metadata/labels/note", "x")).codes().empty());
  CHECK(cluster.update(created.changed("/spec/template/spec/containers/299/image", "other")).codes() ==
        "requirement");
}

}  // namespace queuegate::test
