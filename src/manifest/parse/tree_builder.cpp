#include "parse/tree_builder.hpp"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

#include "queuegate/base/json/cells.hpp"

namespace queuegate {
namespace {

constexpr std::size_t node_weight = 32;
// Aliases may copy about ten nodes for each byte of text, which is near kubectl's own limit.
constexpr std::size_t copy_weight_per_byte = 400;
constexpr std::size_t max_copy_weight = std::size_t{32} << 20U;
constexpr std::size_t max_duplicates_noted = 100;
constexpr std::size_t usual_elements = 4;

Mark mark_of(const SourceMap& source_map) { return {source_map.line, source_map.column}; }

// A key that is a number or a boolean becomes a string, as in kubectl.
std::string_view key_text(JsonView key, Mark mark, Arena& arena) {
  if (key.is_string()) {
    return key.text();
  }
  if (!key.exists()) {
    throw SyntaxError(mark, "a key is empty or null",
                      "write a name before the colon, in quotes if it is null or ~");
  }
  if (key.is_object() || key.is_array()) {
    throw SyntaxError(mark, "a map or a list stands where a key should be",
                      "if this is a {{ template }}, render it first; if it is text, put it in quotes");
  }
  return arena.copy(key.dump());
}

}  // namespace

TreeBuilder::TreeBuilder(std::string file, std::size_t text_size, ValueCount& count)
    : file_(std::move(file)),
      copy_allowance_(std::min(text_size * copy_weight_per_byte, max_copy_weight)),
      count_(count) {}

bool TreeBuilder::expects_key() const { return !frames_.empty() && frames_.back().next == Next::key; }

void TreeBuilder::scalar(json::Cell value, Mark mark, Anchor anchor) {
  count_values(expects_key() ? 0 : 1, mark);
  std::size_t weight = node_weight;
  if (auto* text = std::get_if<std::string_view>(&value)) {
    *text = arena_.copy(*text);
    weight += text->size();
  }
  add({value, {mark.line, mark.column}, weight}, anchor);
}

void TreeBuilder::merge_key(Mark mark) {
  frames_.back().key = {mark.line, mark.column};
  frames_.back().next = Next::merged;
}

void TreeBuilder::alias(Anchor anchor, Mark mark) {
  const auto found = anchors_.find(anchor);
  if (found == anchors_.end()) {
    throw SyntaxError(mark, "this alias is inside its own anchor, which makes a cycle");
  }
  check_depth(found->second.height, mark);
  charge_copy(found->second, mark);
  count_values(found->second.values, mark);
  Subtree copy = found->second;
  // A later edit of the copy must not change the anchored value.
  copy.value = json::copy_into(arena_, JsonView(&found->second.value));
  copy.source_map.line = mark.line;
  copy.source_map.column = mark.column;
  add(std::move(copy), no_anchor);
}

void TreeBuilder::open(Container container, Mark mark, Anchor anchor) {
  check_depth(1, mark);
  count_values(1, mark);
  Frame& frame = frames_.emplace_back();
  frame.tree = {{}, {mark.line, mark.column}, node_weight, 1};
  frame.tree.source_map.children.reserve(usual_elements);
  frame.elements.reserve(usual_elements);
  frame.anchor = anchor;
  frame.next = container == Container::map ? Next::key : Next::item;
}

void TreeBuilder::close() {
  Frame& frame = frames_.back();
  frame.tree.value = frame.next == Next::item ? json::Cell(list_of(frame)) : json::Cell(map_of(frame));
  Subtree tree = std::move(frame.tree);
  const Anchor anchor = frame.anchor;
  frames_.pop_back();
  add(std::move(tree), anchor);
}

Parsed TreeBuilder::finish() {
  std::ranges::stable_sort(parsed_.duplicate_keys, {}, &Problem::position);
  return std::move(parsed_);
}

void TreeBuilder::add(Subtree tree, Anchor anchor) {
  if (anchor != no_anchor) {
    charge_copy(tree, mark_of(tree.source_map));
    anchors_[anchor] = tree;
  }
  if (frames_.empty()) {
    const JsonView root = json::new_node(arena_, tree.value);
    parsed_.value = Value(std::move(arena_), root);
    parsed_.source_map = std::move(tree.source_map);
    return;
  }
  Frame& frame = frames_.back();
  frame.tree.weight += tree.weight;
  frame.tree.values += frame.next == Next::key ? 0 : tree.values;
  frame.tree.height = std::max(frame.tree.height, tree.height + 1);
  if (frame.next == Next::item) {
    frame.elements.push_back({{.value = json::new_node(arena_, tree.value)}});
    frame.tree.source_map.children.push_back(std::move(tree.source_map));
  } else if (frame.next == Next::key) {
    const Mark mark = mark_of(tree.source_map);
    frame.key_text = key_text(JsonView(&tree.value), mark, arena_);
    frame.key = {mark.line, mark.column, std::string(frame.key_text)};
    frame.next = Next::value;
  } else {
    add_member(frame, std::move(tree));
    frame.next = Next::key;
  }
}

void TreeBuilder::add_member(Frame& frame, Subtree tree) {
  const JsonView value(&tree.value);
  if (frame.next == Next::value) {
    frame.elements.push_back({{frame.key_text, json::new_node(arena_, tree.value)}, mark_of(frame.key)});
    frame.key.children = std::move(tree.source_map.children);
    frame.tree.source_map.children.push_back(std::move(frame.key));
  } else if (value.is_array()) {
    // The maps are merged from last to first, because in YAML an earlier map wins.
    for (std::size_t index = value.size(); index-- > 0;) {
      merge(frame, value.item(index), tree.source_map.children[index]);
    }
  } else {
    merge(frame, value, tree.source_map);
  }
}

// As in kubectl, a merge overwrites the keys that were written above the merge.
void TreeBuilder::merge(Frame& frame, JsonView map, SourceMap& source_map) {
  if (!map.is_object()) {
    throw SyntaxError(mark_of(frame.key), "<< takes a map or a list of maps");
  }
  for (const Member& member : map.members()) {
    frame.elements.push_back({member});
  }
  std::ranges::move(source_map.children, std::back_inserter(frame.tree.source_map.children));
}

json::List TreeBuilder::list_of(const Frame& frame) {
  json::List list = json::new_elements<JsonView>(arena_, frame.elements.size());
  for (const Element& element : frame.elements) {
    json::add_last(list, element.member.value);
  }
  return list;
}

json::Map TreeBuilder::map_of(const Frame& frame) {
  json::Map map = json::new_elements<Member>(arena_, frame.elements.size());
  for (const Element& element : frame.elements) {
    json::add_last(map, element.member);
  }
  json::sort_members(map);
  if (map.size < frame.elements.size()) {
    note_duplicates(frame);
  }
  return map;
}

// A key that overrides a merged key is no duplicate.
void TreeBuilder::note_duplicates(const Frame& frame) {
  std::set<std::string_view> written;
  for (const auto& [member, mark] : frame.elements) {
    if (!mark) {
      written.erase(member.key);
    } else if (!written.insert(member.key).second && parsed_.duplicate_keys.size() < max_duplicates_noted) {
      const auto first = std::ranges::find(frame.tree.source_map.children, member.key, &SourceMap::key);
      parsed_.duplicate_keys.push_back(
          {{file_, mark->line, mark->column},
           "duplicate key \"" + first->key + "\", first written on line " + std::to_string(first->line),
           "keep one of the two"});
    }
  }
}

void TreeBuilder::charge_copy(const Subtree& tree, Mark mark) {
  if (tree.weight > copy_allowance_) {
    throw SyntaxError(mark, "aliases expand to more than 400 times the document's size, or more than 32 MiB");
  }
  copy_allowance_ -= tree.weight;
}

void TreeBuilder::count_values(std::size_t values, Mark mark) {
  count_.read += values;
  if (count_.is_past_limit()) {
    throw SyntaxError(mark,
                      "the manifests pass the limit of " + std::to_string(count_.limit) + " values here",
                      "send them in parts");
  }
}

void TreeBuilder::check_depth(std::size_t height, Mark mark) const {
  if (frames_.size() + height > max_nesting) {
    throw SyntaxError(mark, "nested more than " + std::to_string(max_nesting) + " levels deep");
  }
}

}  // namespace queuegate
