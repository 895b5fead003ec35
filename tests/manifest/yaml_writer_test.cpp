#include "queuegate/manifest/yaml_writer.hpp"

#include <catch2/catch_test_macros.hpp>
#include <random>

#include "queuegate/base/text/text.hpp"
#include "queuegate/manifest/document.hpp"

namespace queuegate {
namespace {

std::string awkward_text(std::mt19937& random) {
  static const Strings pieces = {"true", "on",     "010",    "1e3",  "~",   "null", "<<",   " ",  "\n",
                                 "\t",   ":",      "#",      "-",    "---", "\"",   "\\",   "/",  "a",
                                 "é",    "\u2028", "\u0085", "\x7F", "{",   "*",    ".inf", "\r", "x\ny"};
  std::string text;
  for (auto count = random() % 4; count > 0; --count) {
    text += pieces[random() % pieces.size()];
  }
  return text;
}

Value awkward_value(std::mt19937& random, unsigned depth) {
  const auto choice = random() % (depth == 0 ? 4 : 7);
  if (choice < 4) {
    return choice == 0 ? Value::array({Value(), true, 7, Value::real(0.25)}) : Value(awkward_text(random));
  }
  Value value = choice == 4 ? Value::array() : Value::object();
  for (auto count = random() % 4; count > 0; --count) {
    if (choice == 4) {
      value.push(awkward_value(random, depth - 1));
    } else {
      value.put(awkward_text(random), awkward_value(random, depth - 1));
    }
  }
  return value;
}

TEST_CASE("YAML is written in kubectl's style") {
  const Value item = Value::object({{"cpu", "500m"}, {"flag", "on"}, {"script", "a\nb\n"}});
  CHECK(to_yaml(Value::object({{"spec", Value::object({{"list", Value::array({item, "010"})}})}})) ==
        "spec:\n  list:\n  - cpu: 500m\n    flag: \"on\"\n    script: |\n      a\n      b\n  - \"010\"\n");
}

TEST_CASE("written YAML reads back the same") {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose.
  for (int round = 0; round < 500; ++round) {
    const Value value = Value::object({{"root", awkward_value(random, 3)}, {std::string(1100, 'k'), 1}});
    const std::string text = to_yaml(value);
    CAPTURE(text);
    const Documents read = read_documents(text, "f");
    REQUIRE(read.documents.size() == 1);
    REQUIRE(read.documents[0].object.dump() == value.dump());
  }
}

}  // namespace
}  // namespace queuegate
