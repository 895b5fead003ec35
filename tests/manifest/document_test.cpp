#include "queuegate/manifest/document.hpp"

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <string>

#include "queuegate/manifest/chunks.hpp"

namespace queuegate {
namespace {

// Every document as JSON, then every problem.
std::string outcome(std::string_view bytes, const std::string& file = "f") {
  const Documents read = read_documents(bytes, file);
  std::string text;
  for (const Document& document : read.documents) {
    text += document.object.dump();
  }
  for (const Problem& problem : read.problems) {
    text += problem.position.str() + ": " + problem.message;
  }
  return text;
}

std::string as_utf16(std::u16string_view text, bool big_endian) {
  std::string bytes;
  for (const char16_t unit : u"\uFEFF" + std::u16string(text)) {
    bytes += static_cast<char>(big_endian ? unit / 256 : unit % 256);
    bytes += static_cast<char>(big_endian ? unit % 256 : unit / 256);
  }
  return bytes;
}

using TextPair = std::pair<std::string, std::string>;

TEST_CASE("scalars are typed as in YAML 1.1") {
  const auto [written, sent] = GENERATE(values<TextPair>({
      {"on", "true"},
      {"N", "false"},
      {"oN", R"("oN")"},
      {"'yes'", R"("yes")"},
      {"~", "null"},
      {"", "null"},
      {"'null'", R"("null")"},
      {"010", "8"},
      {"0o10", "8"},
      {"-0x10", "-16"},
      {"0b11", "3"},
      {"1_000", "1000"},
      {"08", "8"},
      {"1e3", "1000"},
      {".5", "0.5"},
      {"+2.0", "2"},
      {"1:30", R"("1:30")"},
      {"2027-01-31", R"("2027-01-31")"},
      {"1e999", R"("1e999")"},
      {"-inf", R"("-inf")"},
      {"0x", R"("0x")"},
      {"!!str 5", R"("5")"},
      {"!!int '5'", "5"},
      {R"("\_")", "\"\u00A0\""},
      {"|\n  1", R"("1\n")"},
  }));
  CAPTURE(written);
  CHECK(outcome("a: " + written) == R"({"a":)" + sent + "}");
}

TEST_CASE("streams, keys, merges and lists are read as kubectl reads them") {
  const auto [written, sent] = GENERATE(values<TextPair>({
      {"---\n# nothing\n--- # comment\na: 1\n---\nnull\n---\nb: 2", R"({"a":1}{"b":2})"},
      {"on: 1\n010: 2", R"({"8":2,"true":1})"},
      {"a: {x: 1}\na: {z: 2}", R"({"a":{"z":2}})"},
      {"a: 1\n<<: {a: 2, b: 2}\nb: 3", R"({"a":2,"b":3})"},
      {"<<: [{a: 1}, {a: 2, b: 2}]", R"({"a":1,"b":2})"},
      {"'<<': {a: 1}", R"({"<<":{"a":1}})"},
      {"a: &x [1]\nb: *x", R"({"a":[1],"b":[1]})"},
      {R"({"a": 1}{"b": "\/"} {"c": 2.0})", R"({"a":1}{"b":"/"}{"c":2})"},
      {"{a: 1}\n---\n{b: 2}", R"({"a":1}{"b":2})"},
      {"{\"a\": 1}\n---\nb: 2", R"({"a":1}{"b":2})"},
      {"{kind: JobList, apiVersion: v, items: [{a: 1}]}", R"({"a":1,"apiVersion":"v","kind":"Job"})"},
      {"items: [{kind: List, items: [{kind: A}]}, {kind: B}]", R"({"kind":"A"}{"kind":"B"})"},
      {"kind: List\nitems:", ""},
  }));
  CAPTURE(written);
  CHECK(outcome(written) == sent);
}

TEST_CASE("what kubectl cannot read is a problem on its line") {
  const auto [written, start] = GENERATE(values<TextPair>({
      {"\n--- {a: 1}", "f:2: kubectl allows only a comment"},
      {"a: 1\nb: .inf", "f:2: .inf cannot be sent"},
      {"a: 1\n~: 2", "f:2: a key is empty"},
      {"a: {{ x }}", "f:1: a map or a list stands"},
      {R"(a: "\/")", "f:1: not valid YAML: kubectl does not know"},
      {"a: 1\nb: \"open\n", "f:2: not valid YAML: this quote"},
      {"a: &x [*x]", "f:1: this alias is inside"},
      {"<<: 1", "f:1: << takes a map"},
      {"a: 1\nb: \xE9", "f:2: this is not UTF-8"},
      {"a: \x01", "f:1: not valid YAML: control"},
      {"---\n\n- 1", "f:3: expected an object"},
      {"items: 1", "f:1: items must be a list"},
      {",", "f:1: not valid YAML"},
      {"a: " + std::string(256, '[') + std::string(256, ']'), "f:1: nested more than 256"},
  }));
  CAPTURE(written, outcome(written));
  CHECK(outcome(written).starts_with(start));
}

TEST_CASE("a JSON file gets JSON's errors") {
  CHECK(outcome("{\"a\": 1,\n\"b\" 2 ]}", "f.json").starts_with("f.json:2: not valid JSON"));
  CHECK(outcome("{}{}\n{a: 1}").starts_with("{}{}f:2: not valid JSON"));
}

TEST_CASE("an alias bomb is refused") {
  std::string text = "a0: &a0 [x, x]\n";
  for (int level = 1; level < 40; ++level) {
    const std::string own = "a" + std::to_string(level);
    const std::string below = "*a" + std::to_string(level - 1);
    text.append(own).append(": &").append(own).append(" [").append(below).append(", ").append(below) += "]\n";
  }
  CHECK(outcome(text).find("aliases expand") != std::string::npos);
}

TEST_CASE("encodings and line ends make no difference") {
  const std::string expected = "{\"a\":\"\U0001F600\\nx\\n\"}{\"b\":1}";
  const std::u16string wide = u"a: |\r\n  \U0001F600\r\n  x\r\n---\r\nb: 1\r\n";
  CHECK(outcome("\xEF\xBB\xBF"
                "a: |\r\n  \U0001F600\r\n  x\r\n---\r\nb: 1\r\n") == expected);
  CHECK(outcome("a: |\r  \U0001F600\r  x\r---\rb: 1\r") == expected);
  CHECK(outcome(as_utf16(wide, true)) == expected);
  CHECK(outcome(as_utf16(wide, false)) == expected);
  CHECK(outcome(as_utf16(u"{\"a\": 1}{\"b\": 2}", false)) == R"({"a":1}{"b":2})");
}

TEST_CASE("a pointer leads to its key, or to the nearest one above") {
  const std::string text = GENERATE("# top\n---\na:\n  b:\n  - 1\n  - c: 2\n",
                                    "\n\n{\"a\": {\n  \"b\": [\n    1,\n   {\"c\": 2}]}}");
  const Document document = read_documents(text, "f").documents.at(0);
  CHECK(document.start.line == 3);
  CHECK(document.locate("/a/b").with_column() == "f:4:3");
  CHECK(document.locate("/a/b/0").with_column() == "f:5:5");
  CHECK(document.locate("/a/b/1/c/missing").with_column() == "f:6:5");
  CHECK(document.locate("/missing/a") == document.start);
}

TEST_CASE("duplicate keys are noted, but not a key that overrides a merge") {
  const Document document = read_documents("a: 1\n<<: {b: 1}\nb: 2\na: 3\n", "f").documents.at(0);
  REQUIRE(document.duplicate_keys.size() == 1);
  CHECK(document.duplicate_keys[0].position.line == 4);
  CHECK(document.locate("/a").line == 4);
}

TEST_CASE("duplicate keys are noted in the order of their lines, and the last value wins") {
  const Documents read = read_documents("a: 1\na: 2\nb:\n  c: 1\n  c: 2\n", "f");
  const Document& document = read.documents.at(0);
  CHECK(document.object.dump() == R"({"a":2,"b":{"c":2}})");
  REQUIRE(document.duplicate_keys.size() == 2);
  CHECK(document.duplicate_keys[0].position.line == 2);
  CHECK(document.duplicate_keys[1].position.line == 5);
}

TEST_CASE("an edit of an alias or a merge leaves the anchored value alone") {
  Value object =
      std::move(read_documents("a: &x {k: [1]}\nb: *x\nc: {<<: *x}\n", "f").documents.at(0).object);
  object.set("/b/k/0", 2);
  object.set("/c/k/0", 3);
  CHECK(object.dump() == R"({"a":{"k":[1]},"b":{"k":[2]},"c":{"k":[3]}})");
}

TEST_CASE("a stream may be cut anywhere, and its chunks come before it ends") {
  std::string text;
  for (int index = 0; index < 600; ++index) {
    text += "a: 1\r\n---\r\n";
  }
  Splitter splitter("f");
  Chunks chunks;
  for (const char byte : text) {
    for (Chunk& chunk : splitter.feed({&byte, 1})) {
      chunks.push_back(std::move(chunk));
    }
  }
  REQUIRE(chunks.size() == 600);
  CHECK(chunks.back().text == "a: 1\n");
  CHECK(chunks.back().start.line == 1199);
  CHECK(splitter.finish().empty());
}

TEST_CASE("Helm's comment names the file only when asked") {
  const std::string text = "---\n# Source: chart/templates/job.yaml\na: 1\n---\n# Source: a book\nb: 1\n";
  const Chunks followed = split_chunks(text, "f", HelmSources::follow);
  CHECK(parse_chunk(followed.at(0)).documents.at(0).start.str() == "chart/templates/job.yaml:1");
  CHECK(parse_chunk(followed.at(1)).documents.at(0).start.str() == "f:6");
  CHECK(read_documents(text, "f").documents.at(0).start.str() == "f:3");
}

}  // namespace
TEST_CASE("values are counted with aliases expanded, and reading stops at their limit") {
  const std::string text =
      GENERATE("a: &x {b: [1]}\nc: *x\n", R"({"a": {"b": [1]}} {"c": [1]})", "{a: {b: [1]}}\n---\nc: [1]\n");
  const Chunk chunk = split_chunks(text, "f").at(0);
  ValueCount unlimited;
  CHECK(parse_chunk(chunk, unlimited).problems.empty());
  // A text that starts as JSON and is read again as YAML has its first bracket counted twice.
  CHECK(unlimited.read == (text.starts_with("{a") ? 8 : 7));

  ValueCount one_short{.limit = unlimited.read - 1};
  const Problems problems = parse_chunk(chunk, one_short).problems;
  REQUIRE(problems.size() == 1);
  CHECK(problems.front().message ==
        "the manifests pass the limit of " + std::to_string(one_short.limit) + " values here");
}

}  // namespace queuegate
