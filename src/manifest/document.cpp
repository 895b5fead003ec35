#include "queuegate/manifest/document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "parse/parsers.hpp"
#include "queuegate/base/json/pointer.hpp"
#include "queuegate/base/text/text.hpp"
#include "queuegate/manifest/chunks.hpp"

namespace queuegate {
namespace {

// When a key is repeated, the last occurrence has the value. The items of a list have empty keys.
template <typename Map>
Map* source_child(Map& parent, std::string_view token) {
  if (const auto index = parse_integer(token); index && std::cmp_less(*index, parent.children.size())) {
    if (*index >= 0 && parent.children[static_cast<std::size_t>(*index)].key.empty()) {
      return &parent.children[static_cast<std::size_t>(*index)];
    }
  }
  auto backwards = std::views::reverse(parent.children);
  const auto found = std::ranges::find(backwards, token, &SourceMap::key);
  return found == backwards.end() ? nullptr : &*found;
}

void inherit_type(Value& item, JsonView list) {
  std::string_view kind = list["kind"].text();
  if (item.view().is_object() && !item["kind"].exists() && !item["apiVersion"].exists()) {
    kind.remove_suffix(kind.ends_with("List") ? 4 : 0);
    item.put("kind", kind);
    item.put("apiVersion", list["apiVersion"]);
  }
}

// The duplicate keys of a whole List are reported with the List's first item.
void add_object(Value object, SourceMap source_map, const std::string& file, Problems& duplicate_keys,
                Documents& into) {
  Position start{file, source_map.line, source_map.column};
  if (!object.view().is_object()) {
    into.problems.push_back({start, fmt::format("expected an object with apiVersion and kind, found {}",
                                                object.view().type_name())});
    return;
  }
  SourceMap* items_map = source_child(source_map, "items");
  if (items_map == nullptr) {
    into.documents.push_back({std::move(object), std::move(start), std::exchange(duplicate_keys, {}),
                              std::make_shared<const SourceMap>(std::move(source_map))});
    return;
  }
  const JsonView items = object["items"];
  if (items.exists() && !items.is_array()) {
    into.problems.push_back({{file, items_map->line, items_map->column},
                             fmt::format("items must be a list, not {}", items.type_name())});
    return;
  }
  for (std::size_t index = 0; index < items.size(); ++index) {
    Value item = object.copy_at(fmt::format("/items/{}", index));
    inherit_type(item, object);
    add_object(std::move(item), std::move(items_map->children[index]), file, duplicate_keys, into);
  }
}

void add_parsed(Parsed parsed, const std::string& file, Documents& into) {
  if (parsed.error) {
    into.problems.push_back(std::move(*parsed.error));
  } else if (parsed.value.view().exists()) {
    add_object(std::move(parsed.value), std::move(parsed.source_map), file, parsed.duplicate_keys, into);
  }
}

void add_yaml_stream(std::string_view text, const Position& start, ValueCount& values, Documents& into) {
  // The separator in front keeps the text from being taken for JSON again.
  for (Chunk& chunk : split_chunks("---\n" + std::string(text), start.file)) {
    chunk.start.line += start.line - 2;
    for (Problem& problem : chunk.problems) {
      problem.position = chunk.start;
    }
    append(into, parse_chunk(chunk, values));
    if (values.is_past_limit()) {
      return;
    }
  }
}

// As in kubectl, the rest is tried as YAML if the first or the second value is not JSON.
Documents parse_json_stream(const Chunk& chunk, ValueCount& values) {
  Documents documents;
  std::string_view text = chunk.text;
  Position start = chunk.start;
  for (int count = 0; text.find_first_not_of(" \t\r\n") != std::string_view::npos; ++count) {
    Parsed parsed = parse_json_value(text, start, values);
    if (!parsed.error) {
      add_parsed(std::move(parsed), start.file, documents);
      continue;
    }
    Documents rest;
    const bool may_be_yaml = count < 2 && !values.is_past_limit();
    if (may_be_yaml) {
      add_yaml_stream(text, start, values, rest);
    }
    const bool meant_as_json = start.file.ends_with(".json") && !rest.problems.empty();
    append(documents,
           may_be_yaml && !meant_as_json ? std::move(rest) : Documents{.problems = {*parsed.error}});
    break;
  }
  return documents;
}

}  // namespace

Position Document::locate(std::string_view pointer) const {
  Position position = start;
  const SourceMap* node = source_map.get();
  for (const std::string& token : pointer_tokens(pointer)) {
    node = node == nullptr ? nullptr : source_child(*node, token);
    if (node != nullptr) {
      position.line = node->line;
      position.column = node->column;
    }
  }
  return position;
}

void append(Documents& documents, Documents more) {
  std::ranges::move(more.documents, std::back_inserter(documents.documents));
  std::ranges::move(more.problems, std::back_inserter(documents.problems));
}

Documents parse_chunk(const Chunk& chunk) {
  ValueCount unlimited;
  return parse_chunk(chunk, unlimited);
}

Documents parse_chunk(const Chunk& chunk, ValueCount& count) {
  if (chunk.may_be_json) {
    return parse_json_stream(chunk, count);
  }
  Documents documents{.problems = chunk.problems};
  add_parsed(parse_yaml_document(chunk.text, chunk.start, count), chunk.start.file, documents);
  return documents;
}

Documents read_documents(std::string_view bytes, const std::string& file_name) {
  Documents documents;
  for (const Chunk& chunk : split_chunks(bytes, file_name)) {
    append(documents, parse_chunk(chunk));
  }
  return documents;
}

}  // namespace queuegate
