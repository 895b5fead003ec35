#include "queuegate/base/json/json.hpp"

#include <catch2/catch_test_macros.hpp>

#include "queuegate/base/json/pointer.hpp"

using namespace queuegate;

TEST_CASE("reading a missing field or a wrong type gives nothing") {
  const Value value = parse_json(R"({"a/b": [1, {"c": "x"}], "f": 0.5})").value();
  CHECK(value.at("/a~1b/1/c").text() == "x");
  CHECK(value["f"].scalar() == "0.5");
  CHECK_FALSE(value["f"].integer());
  CHECK_FALSE(value.at("/a~1b/2/c").exists());
  CHECK_FALSE(value["f"]["g"].exists());
}

TEST_CASE("set creates parents, and a patch escapes keys") {
  const Value before = Value::object({{"list", Value::array({1})}, {"gone", true}, {"map", Value::object()}});
  Value after = before;
  CHECK(after.set("/list/-", 2));
  CHECK(after.set(child_pointer("/map", "a/b"), "x"));
  CHECK(after.erase("/gone"));
  CHECK_FALSE(after.set("/list/0/x", 1));
  CHECK(json_patch(before, after).dump() ==
        R"([{"op":"remove","path":"/gone"},{"op":"add","path":"/list/-","value":2},)"
        R"({"op":"add","path":"/map/a~1b","value":"x"}])");
}

TEST_CASE("a Node stays valid while its tree is edited and moved") {
  Value value = parse_json(R"({"m": {"k": "kept"}, "z": "erased"})").value();
  const JsonView map = value["m"];
  const std::string_view erased = value["z"].text();
  for (int key = 0; key < 100; ++key) {
    value.put(std::to_string(key), key);
    value.set("/m/" + std::to_string(key), key);
  }
  value.erase("/z");
  const Value moved = std::move(value);
  CHECK(map["k"].text() == "kept");
  CHECK(map["99"].integer() == 99);
  CHECK(erased == "erased");
}

TEST_CASE("numbers are equal by value, whatever their type") {
  const Value numbers =
      parse_json("[2, 2.0, 18446744073709551615, -1, 18446744073709551614, true, 1]").value();
  CHECK(numbers.at("/0") == numbers.at("/1"));
  CHECK(numbers.at("/2") != numbers.at("/3"));
  CHECK(numbers.at("/2") != numbers.at("/4"));
  CHECK(numbers.at("/5") != numbers.at("/6"));
  CHECK(numbers.at("/2").scalar() == "18446744073709551615");
}

TEST_CASE("a star stands for every element") {
  const Value value = parse_json(R"({"v": [{"a": 1}, {}]})").value();
  CHECK(expand_pointer(value, "/v/*/a") == std::vector<std::string>{"/v/0/a", "/v/1/a"});
  CHECK(expand_pointer(value, "/none/*/a").empty());
  CHECK(dotted("/v/0/a~1b") == "v[0][a/b]");
}

TEST_CASE("values are counted without parsing, and what a string holds is none") {
  const std::vector<std::pair<std::string, std::size_t>> counts{
      {"[0]", 2}, {"[0,0,0]", 4}, {"[ [ ], { } ]", 3}, {R"({"a,[": "\\\",{", "b": [["\\"], 1]})", 6}};
  for (const auto& [text, count] : counts) {
    CAPTURE(text);
    REQUIRE(parse_json(text));
    CHECK(has_more_values(text, count - 1));
    CHECK_FALSE(has_more_values(text, count));
  }
}

TEST_CASE("values are counted in a long text of maps and lists alone") {
  std::string text = "1";
  for (int level = 0; level < 100; ++level) {
    text.insert(0, R"([{"a":)").append("}]");
  }
  CHECK(has_more_values(text, 200));
  CHECK_FALSE(has_more_values(text, 201));
}

TEST_CASE("parsing stops at the nesting limit and can drop managedFields") {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '[') + "1" + std::string(depth, ']');
  };
  CHECK(parse_json(nested(max_nesting)));
  CHECK_FALSE(parse_json(nested(max_nesting + 1)));
  CHECK_FALSE(parse_json("{"));
  CHECK(parse_json(R"({"managedFields": 1, "metadata": {"managedFields": []}})", ManagedFields::drop)
            .value()
            .dump() == R"({"managedFields":1,"metadata":{}})");
}
