#include "queuegate/offline/edits.hpp"

#include <catch2/catch_test_macros.hpp>

#include "support/yaml.hpp"

namespace queuegate::offline {
namespace {

using test::yaml;

TEST_CASE("edits are carried over to the manifest, and defaults are not") {
  const Value edited =
      with_edits(yaml("{spec: {list: [{a: 1}], map: null}}"),
                 yaml("{spec: {list: [{a: 1, resources: {}}], suspend: false, retries: 6}}"),
                 yaml("{spec: {list: [{a: 1, resources: {b: 2}}], map: {c: 3}, suspend: true, retries: 6}}"));
  CHECK(edited.dump() ==
        yaml("{spec: {list: [{a: 1, resources: {b: 2}}], map: {c: 3}, suspend: true}}").dump());
}

TEST_CASE("a label that is added does not cost a Job those that it inherits") {
  const Value edited = with_edits(yaml("{metadata: {}}"), yaml("{metadata: {labels: {a: x}}}"),
                                  yaml("{metadata: {labels: {a: x, b: z}}}"));
  CHECK(edited["metadata"]["labels"].dump() == R"({"a":"x","b":"z"})");
}

TEST_CASE("a merge patch deletes with null and replaces lists") {
  CHECK(merge_patched(yaml("{a: {b/c: 1, d: 2}, e: [1, 2]}"), yaml("{a: {b/c: null}, e: [3], f: {g: null}}"))
            .dump() == R"({"a":{"d":2},"e":[3],"f":{}})");
}

TEST_CASE("a patch for another object does not apply") {
  Value object = yaml("{a: 1}");
  CHECK(apply_patch(object, yaml("[{op: add, path: /b, value: 2}, {op: remove, path: /a}]")));
  CHECK(object.dump() == R"({"b":2})");
  CHECK_FALSE(apply_patch(object, yaml("[{op: remove, path: /a}]")));
}

}  // namespace
}  // namespace queuegate::offline
