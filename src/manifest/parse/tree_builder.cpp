#include "parse/tree_builder.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "queuegate/base/json/convert.hpp"

namespace queuegate {
namespace {

constexpr std::size_t node_weight = 32;
// Aliases may copy about ten nodes for each byte of text, which is near kubectl's own limit.
constexpr std::size_t copy_weight_per_byte = 400;
constexpr std::size_t max_copy_weight = std::size_t{32} << 20U;
constexpr std::size_t max_duplicates_noted = 100;

Mark mark_of(const SourceMap& source_map) { return {source_map.line, source_map.column}; }

std::string key_text(nlohmann::json& key, Mark mark) {
  if (key.is_string()) {
    return std::move(key.get_ref<std::string&>());
  }
  if (key.is_null()) {
    throw SyntaxError(mark, "a key is empty or null",
                      "write a name before the colon, in quotes if it is null or ~");
  }
  if (key.is_structured()) {
    throw SyntaxError(mark, "a map or a list stands where a key should be",
                      "if this is a {{ template }}, render it first; if it is text, put it in quotes");
  }
  return key.dump();
}

}  // namespace

TreeBuilder::TreeBuilder(std::string file, std::size_t text_size, ValueCount& count)
    : file_(std::move(file)),
      copy_allowance_(std::min(text_size * copy_weight_per_byte, max_copy_weight)),
      count_(count) {}

bool TreeBuilder::expects_key() const { return !frames_.empty() && frames_.back().next == Next::key; }

void TreeBuilder::scalar(nlohmann::json value, Mark mark, Anchor anchor) {
  count_values(expects_key() ? 0 : 1, mark);
  const std::size_t weight =
      node_weight + (value.is_string() ? value.get_ref<const std::string&>().size() : 0);
  add({std::move(value), {mark.line, mark.column}, weight}, anchor);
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
  copy.source_map.line = mark.line;
  copy.source_map.column = mark.column;
  add(std::move(copy), no_anchor);
}

void TreeBuilder::open(nlohmann::json::value_t type, Mark mark, Anchor anchor) {
  check_depth(1, mark);
  count_values(1, mark);
  Frame& frame = frames_.emplace_back();
  frame.tree = {nlohmann::json(type), {mark.line, mark.column}, node_weight, 1};
  frame.anchor = anchor;
  frame.next = frame.tree.value.is_object() ? Next::key : Next::item;
}

void TreeBuilder::close() {
  Subtree tree = std::move(frames_.back().tree);
  const Anchor anchor = frames_.back().anchor;
  frames_.pop_back();
  add(std::move(tree), anchor);
}

Parsed TreeBuilder::finish() { return std::move(parsed_); }

void TreeBuilder::add(Subtree tree, Anchor anchor) {
  if (anchor != no_anchor) {
    charge_copy(tree, mark_of(tree.source_map));
    anchors_[anchor] = tree;
  }
  if (frames_.empty()) {
    parsed_.value = from_nlohmann(tree.value);
    parsed_.source_map = std::move(tree.source_map);
    return;
  }
  Frame& frame = frames_.back();
  frame.tree.weight += tree.weight;
  frame.tree.values += frame.next == Next::key ? 0 : tree.values;
  frame.tree.height = std::max(frame.tree.height, tree.height + 1);
  if (frame.next == Next::item) {
    frame.tree.value.push_back(std::move(tree.value));
    frame.tree.source_map.children.push_back(std::move(tree.source_map));
  } else if (frame.next == Next::key) {
    const Mark mark = mark_of(tree.source_map);
    frame.key = {mark.line, mark.column, key_text(tree.value, mark)};
    frame.next = Next::value;
  } else {
    add_member(frame, std::move(tree));
    frame.next = Next::key;
  }
}

void TreeBuilder::add_member(Frame& frame, Subtree tree) {
  if (frame.next == Next::value) {
    auto& members = frame.tree.value.get_ref<nlohmann::json::object_t&>();
    if (!members.insert_or_assign(frame.key.key, std::move(tree.value)).second) {
      note_repeat(frame);
    }
    frame.key.children = std::move(tree.source_map.children);
    frame.tree.source_map.children.push_back(std::move(frame.key));
  } else if (tree.value.is_array()) {
    // Backwards, because earlier maps win.
    for (std::size_t index = tree.value.size(); index-- > 0;) {
      merge(frame, tree.value[index], tree.source_map.children[index]);
    }
  } else {
    merge(frame, tree.value, tree.source_map);
  }
}

void TreeBuilder::note_repeat(Frame& frame) {
  const SourceMap& key = frame.key;
  if (frame.merged.erase(key.key) > 0 || parsed_.duplicate_keys.size() >= max_duplicates_noted) {
    return;
  }
  const auto first = std::ranges::find(frame.tree.source_map.children, key.key, &SourceMap::key);
  parsed_.duplicate_keys.push_back(
      {{file_, key.line, key.column},
       "duplicate key \"" + key.key + "\", first written on line " + std::to_string(first->line),
       "keep one of the two"});
}

// As in kubectl, a merge overwrites the keys above it.
void TreeBuilder::merge(Frame& frame, nlohmann::json& map, SourceMap& source_map) {
  if (!map.is_object()) {
    throw SyntaxError(mark_of(frame.key), "<< takes a map or a list of maps");
  }
  for (auto& [key, value] : map.get_ref<nlohmann::json::object_t&>()) {
    frame.tree.value[key] = std::move(value);
    frame.merged.insert(key);
  }
  std::ranges::move(source_map.children, std::back_inserter(frame.tree.source_map.children));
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
