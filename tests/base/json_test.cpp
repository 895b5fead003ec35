#include "queuegate/base/json.hpp"

#include <algorithm>
#include <catch2/catch_test_macros.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "queuegate/base/pointer.hpp"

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

TEST_CASE("one line of JSON is what nlohmann writes, for any bytes, and simdjson reads it back the same") {
  const std::string alphabet("ab \"\\/\n\x7f\xc3\xa9\xff~\0", 13);
  std::mt19937 dice(3);
  const auto random_text = [&] {
    std::string text(dice() % 6, ' ');
    std::ranges::generate(text, [&] { return alphabet[dice() % alphabet.size()]; });
    return text;
  };
  for (int round = 0; round < 500; ++round) {
    const Value value = Value::object(
        {{random_text(), Value::array({random_text(), -7, Value::real(0.5), Value(), Value::object(), true})},
         {random_text(), Value::object({{random_text(), Value::array()}})}});
    const std::string text = value.dump();
    REQUIRE(text == value.node().raw()->dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
    REQUIRE(*parse_json(text).value().node().raw() == nlohmann::json::parse(text));
  }
}

TEST_CASE("a star stands for every element") {
  const Value value = parse_json(R"({"v": [{"a": 1}, {}]})").value();
  CHECK(expand_pointer(value, "/v/*/a") == std::vector<std::string>{"/v/0/a", "/v/1/a"});
  CHECK(expand_pointer(value, "/none/*/a").empty());
  CHECK(dotted("/v/0/a~1b") == "v[0][a/b]");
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
