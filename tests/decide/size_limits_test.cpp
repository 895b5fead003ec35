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

Builder with_args(const Builder& workload, const std::string& arg, int count) {
  return workload.in_pod("/spec/containers/0/args", repeated(arg, count));
}

std::string args_rule(const std::string& name, const std::string& verb, const std::string& value,
                      const std::string& rest = "") {
  return document("Rule", name,
                  "{" + verb + ": {podField: {/spec/containers/*/args/*: " + value + "}}" + rest + "}");
}

}  // namespace

TEST_CASE("a workload may have 10,000 containers and affinity terms together") {
  ToyCluster cluster(main_queue() + document("Settings", "site", "{exempt: {users: [root]}}"));
  const Builder widest = with_containers(job(), 10'000);
  const Builder too_large = widest.term("{key: zone, operator: Exists}");
  check_rows(cluster,
             {{"at the limit", widest, ""},
              {"a term more", too_large, "invalid"},
              {"an init container more", widest.in_pod("/spec/initContainers/-", yaml("{}")), "invalid"},
              {"a service", with_containers(Builder::holder("Deployment"), 10'001), "invalid"},
              {"an exempt user", too_large, "", {.user = "root"}}});
  CHECK_THAT(
      cluster.dry_run(too_large).text(),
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

TEST_CASE("past 10,000 findings, each further condition that fails gives one") {
  ToyCluster cluster(main_queue("{require: {podField: {/spec/containers/*/args/*: {notIn: [bad]}}}}"));
  const Admitted admitted = cluster.dry_run(with_args(job(), "bad", 10'001));
  CHECK_FALSE(admitted.allowed());
  CHECK(admitted.decision.findings.size() == 10'000);

  cluster.set_policy(main_queue() + args_rule("first", "require", "{notIn: [bad]}", ", mode: warn") +
                     args_rule("second", "require", "{equals: good}"));
  const Admitted twice = cluster.dry_run(with_args(job(), "bad", 10'001));
  CHECK_FALSE(twice.allowed());
  CHECK(twice.decision.findings.size() == 10'001);
}

TEST_CASE("other findings leave room for each image") {
  ToyCluster cluster(main_queue());
  const Admitted created = cluster.create(with_args(with_containers(job(), 2), "bad", 10'000));
  cluster.set_policy(main_queue() + args_rule("first", "require", "{notIn: [bad]}") +
                     document("Rule", "second", "{require: {image: {matches: ['registry.example/*']}}}"));
  CHECK(cluster.update(created.changed("/metadata/labels/note", "x")).codes().empty());
  CHECK(cluster.update(created.changed("/spec/template/spec/containers/1/image", "other")).codes() ==
        "requirement");
}

TEST_CASE("a workload is refused if its edits would not fit their stamp") {
  ToyCluster cluster(main_queue() + args_rule("args", "set", "good"));
  const auto stamp_size = [&cluster](const Builder& workload) {
    return annotation_of(cluster.mutate(Value(workload)).object, stamp::edits).size();
  };
  const std::size_t room = (std::size_t{256} * 1024) - stamp_size(with_args(job(), "x", 1)) + 1;
  const Builder fullest = with_args(job(), std::string(room, 'x'), 1);
  const Builder too_long = with_args(job(), std::string(room + 1, 'x'), 1);
  const Builder too_many = with_args(job(), "bad", 10'002);
  check_rows(cluster,
             {{"a full stamp", fullest, "changed"},
              {"a byte more", too_long, "invalid"},
              {"bytes that are escaped",
               job().in_pod("/spec/containers/0/args/-", Value(std::string(50'000, '\1'))), "invalid"},
              {"many edits", too_many, "invalid"},
              {"as many that need none", with_args(job(), "good", 10'002), ""},
              {"a service", with_args(Builder::holder("Deployment"), "bad", 10'002), "invalid"}});
  CHECK(stamp_size(fullest) == std::size_t{256} * 1024);
  CHECK(stamp_size(too_long) == 2);
  CHECK(stamp_size(too_many) == 2);
  CHECK_THAT(cluster.dry_run(too_many).text(), ContainsSubstring("10000 edits or 256 KiB"));
}

TEST_CASE("a holder is never admitted with only some of its edits") {
  ToyCluster cluster(
      main_queue() +
      document("Rule", "args", "{set: {field: {/spec/template/spec/containers/0/args/*: good}}}"));
  const Builder service = Builder::holder("Deployment");
  const Admitted most = cluster.dry_run(with_args(service, "bad", 10'000));
  CHECK(most.allowed());
  CHECK(most.object.at("/spec/template/spec/containers/0/args/9999").text() == "good");
  CHECK(cluster.dry_run(with_args(service, "bad", 10'002)).codes() == "invalid");
}

TEST_CASE("a rule that only warns may pass the limit on edits") {
  ToyCluster cluster(main_queue() + args_rule("first", "set", "good", ", mode: warn") +
                     args_rule("second", "set", "better", ", mode: warn"));
  const Admitted admitted = cluster.dry_run(with_args(job(), "bad", 10'002));
  CHECK(admitted.allowed());
  CHECK(admitted.decision.findings.size() == 10'000);
}

TEST_CASE("no-route gives the first 100 reasons of a destination") {
  ToyCluster cluster(main_queue("{routeTo: [small]}") + document("Queue", "small", "{}") +
                     args_rule("args", "require", "{notIn: [bad]}"));
  const std::string text = cluster.dry_run(with_args(job(), "bad", 103)).text();
  CHECK_THAT(text, ContainsSubstring("args[99]") && !ContainsSubstring("args[100]"));
  CHECK_THAT(text, ContainsSubstring("small: and 3 more"));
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
