#pragma once

#include <charconv>
#include <memory>

#include "queuegate/base/json/json.hpp"

// What the files that make, read and edit trees share.
namespace queuegate::json {

inline JsonView new_node(Arena& arena, const Cell& content = {}) {
  return JsonView(std::construct_at(arena.allocate<Cell>(1), content));
}

// Empty, with room for `capacity` elements.
template <typename Element>
Elements<Element> new_elements(Arena& arena, std::size_t capacity) {
  return {.data = arena.allocate<Element>(capacity), .capacity = static_cast<std::uint32_t>(capacity)};
}

// There must be room.
template <typename Element>
void add_last(Elements<Element>& elements, Element element) {
  std::construct_at(elements.data + elements.size++, element);
}

inline std::optional<std::size_t> index_of(std::string_view token) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), index);
  return error == std::errc{} && end == token.end() ? std::optional(index) : std::nullopt;
}

}  // namespace queuegate::json
