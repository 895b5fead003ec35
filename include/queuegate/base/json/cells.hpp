#pragma once

#include <charconv>
#include <memory>

#include "queuegate/base/json/json.hpp"

// The functions with which parsers build a tree in an arena. Other code builds trees with Value's methods.
namespace queuegate::json {

inline JsonView new_node(Arena& arena, const Cell& content = {}) {
  return JsonView(std::construct_at(arena.allocate<Cell>(1), content));
}

// An empty list or map that can take `capacity` elements.
template <typename Element>
Elements<Element> new_elements(Arena& arena, std::size_t capacity) {
  return {.data = arena.allocate<Element>(capacity), .capacity = static_cast<std::uint32_t>(capacity)};
}

// The size must be below the capacity.
template <typename Element>
void add_last(Elements<Element>& elements, Element element) {
  std::construct_at(elements.data + elements.size++, element);
}

// Sorts a map's members by key. Of several members with the same key, only the last member stays.
void sort_members(Map& map);

// A deep copy of a written node, with all its strings and elements in the arena.
Cell copy_into(Arena& arena, JsonView node);

// The list index that a pointer's token stands for.
inline std::optional<std::size_t> index_of(std::string_view token) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), index);
  return error == std::errc{} && end == token.end() ? std::optional(index) : std::nullopt;
}

}  // namespace queuegate::json
