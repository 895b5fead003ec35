// Compares queuegate's JSON trees with nlohmann's, on seeded random input.
#include <algorithm>
#include <array>
#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <nlohmann/json.hpp>
#include <random>

#include "queuegate/base/json/json.hpp"
#include "queuegate/base/json/pointer.hpp"

using namespace queuegate;

namespace {

using Reference = nlohmann::json;

Reference to_nlohmann(JsonView node) { return Reference::parse(node.dump()); }

class JsonDice {
 public:
  std::size_t below(std::size_t bound) { return dice_() % bound; }

  std::string bytes() {
    const std::string alphabet("ab \"\\/\n\x1b\xc3\xa9\xff~\0", 13);
    std::string text(below(6), ' ');
    std::ranges::generate(text, [&] { return alphabet[below(alphabet.size())]; });
    return text;
  }

  std::string key() {
    constexpr std::array odd{"", "a", "ab", "a/b", "~", "~1", "é", "z", "Z"};
    return below(3) == 0 ? "k" + std::to_string(below(60)) : odd.at(below(odd.size()));
  }

  // A JSON text whose keys come in any order, and repeat. Some maps are large enough for a binary search.
  std::string text(int depth) {
    constexpr std::array scalars{"null",  "true",  "false",         "0",
                                 "-7",    "0.5",   "2e3",           R"("x")",
                                 R"("")", "1e300", R"("\u00e9\n")", "18446744073709551615"};
    if (depth == 0 || below(4) == 0) {
      return scalars.at(below(scalars.size()));
    }
    const bool is_map = below(3) > 0;
    std::string elements;
    for (std::size_t left = depth == 1 && below(8) == 0 ? 150 : below(5); left > 0; --left) {
      elements += (is_map ? '"' + key() + "\":" : "") + text(depth - 1) + (left > 1 ? "," : "");
    }
    return is_map ? "{" + elements + "}" : "[" + elements + "]";
  }

  // A pointer to a value that is in the tree.
  std::string pointer(const Reference& tree) {
    if (!tree.is_structured() || tree.empty() || below(5) == 0) {
      return "";
    }
    const std::size_t index = below(tree.size());
    const auto child = std::next(tree.begin(), static_cast<std::ptrdiff_t>(index));
    return child_pointer("", tree.is_object() ? child.key() : std::to_string(index)) + pointer(*child);
  }

 private:
  std::mt19937 dice_{3};
};

void edit_both(JsonDice& dice, Value& ours, Reference& theirs) {
  std::string pointer = dice.pointer(theirs);
  const Reference target = theirs.at(Reference::json_pointer(pointer));
  REQUIRE(to_nlohmann(ours.at(pointer)) == target);
  if (!pointer.empty() && dice.below(3) == 0) {
    REQUIRE(ours.erase(pointer));
    theirs = theirs.patch({{{"op", "remove"}, {"path", pointer}}});
    return;
  }
  if (target.is_structured()) {
    pointer = child_pointer(pointer, target.is_array() ? "-" : dice.key());
  }
  const std::string added = dice.text(2);
  REQUIRE(ours.set(pointer, parse_json(added).value()));
  theirs[Reference::json_pointer(pointer)] = Reference::parse(added);
}

}  // namespace

TEST_CASE("a text is read as nlohmann reads it") {
  JsonDice dice;
  for (int round = 0; round < 300; ++round) {
    const std::string text = dice.text(3);
    CAPTURE(text);
    const Value ours = parse_json(text).value();
    const Reference theirs = Reference::parse(text);
    REQUIRE(ours.dump() == theirs.dump());
    REQUIRE(Value(ours).dump(2) == theirs.dump(2));
    REQUIRE(parse_json(theirs.dump()) == ours);
  }
}

TEST_CASE("edits end as nlohmann's do, leave the original alone, and give a patch that repeats them") {
  const bool is_overlay = GENERATE(false, true);
  JsonDice dice;
  for (int round = 0; round < 60; ++round) {
    const std::string text = dice.text(3);
    CAPTURE(text);
    const Value before = parse_json(text).value();
    Value ours = is_overlay ? Value::overlay(before) : before;
    Reference theirs = Reference::parse(text);
    for (int edit = 0; edit < 10; ++edit) {
      edit_both(dice, ours, theirs);
      REQUIRE(ours.dump() == theirs.dump());
      REQUIRE((ours == before) == (theirs == to_nlohmann(before)));
    }
    REQUIRE(json_patch_text(before, ours) == json_patch(before, ours).dump());
    REQUIRE(to_nlohmann(before) == Reference::parse(text));
    REQUIRE(Reference::parse(text).patch(to_nlohmann(json_patch(before, ours))) == theirs);
  }
}

TEST_CASE("indented JSON is what nlohmann writes") {
  JsonDice dice;
  for (int round = 0; round < 100; ++round) {
    const std::string text = dice.text(3);
    REQUIRE(parse_json(text)->dump(2) == Reference::parse(text).dump(2));
  }
}

TEST_CASE("JSON escapes every character that YAML refuses or a terminal obeys") {
  const Value text("\x7f\u0085\u009b\u2028\u2029\ufeff\ufffe\uffff\u00a0");
  const std::string escaped =
      R"("\u007f\u0085\u009b\u2028\u2029\ufeff\ufffe\uffff)" + std::string("\u00a0\"");
  CHECK(text.dump() == escaped);
  CHECK(text.dump(2) == escaped);
  CHECK(parse_json(escaped) == text);
}

TEST_CASE("one line of JSON is what nlohmann writes, for any bytes") {
  JsonDice dice;
  for (int round = 0; round < 500; ++round) {
    const std::string key = dice.bytes();
    const std::string text = dice.bytes();
    REQUIRE(Value::object({{key, text}}).dump() ==
            Reference::object({{key, text}}).dump(-1, ' ', false, Reference::error_handler_t::replace));
  }
}
