#include <algorithm>

#include "queuegate/base/json/cells.hpp"
#include "queuegate/base/json/json.hpp"
#include "queuegate/base/json/pointer.hpp"

namespace queuegate {
namespace {

using json::Cell;
using json::List;
using json::Map;

// Casting const away is safe for the root, and for the elements of a cell that own_elements() has had.
Cell& owned(JsonView node) { return *const_cast<Cell*>(node.cell()); }

std::size_t bytes_in(JsonView node) {
  std::size_t bytes = sizeof(Cell) + Arena::padded(node.text().size());
  for (const JsonView item : node.items()) {
    bytes += sizeof(JsonView) + bytes_in(item);
  }
  for (const auto& [key, value] : node.members()) {
    bytes += sizeof(Member) + Arena::padded(key.size()) + bytes_in(value);
  }
  return bytes;
}

template <typename Element>
void insert_at(Arena& arena, json::Elements<Element>& elements, std::size_t index, Element element) {
  if (elements.size == elements.capacity) {
    auto larger =
        json::new_elements<Element>(arena, std::max<std::size_t>(4, std::size_t{2} * elements.size));
    std::uninitialized_copy_n(elements.data, elements.size, larger.data);
    larger.size = elements.size;
    elements = larger;
  }
  json::add_last(elements, element);
  std::shift_right(elements.data + index, elements.data + elements.size, 1);
  elements.data[index] = element;
}

template <typename Element>
void erase_at(json::Elements<Element>& elements, std::size_t index) {
  std::shift_left(elements.data + index, elements.data + elements.size--, 1);
}

// A cell whose elements are still those of `node`.
JsonView borrowing_node(Arena& arena, JsonView node) {
  const JsonView copy = json::new_node(arena, *node.cell());
  if (auto* map = std::get_if<Map>(&owned(copy))) {
    map->capacity = 0;
  } else if (auto* list = std::get_if<List>(&owned(copy))) {
    list->capacity = 0;
  }
  return copy;
}

// Copies the elements that a cell of an overlay has borrowed, one level deep.
void own_elements(Arena& arena, Cell& cell) {
  const JsonView node(&cell);
  if (const auto* map = node.as<Map>(); map != nullptr && map->capacity < map->size) {
    Map own = json::new_elements<Member>(arena, map->size);
    for (const auto& [key, value] : node.members()) {
      json::add_last(own, {.key = key, .value = borrowing_node(arena, value)});
    }
    cell = own;
  } else if (const auto* list = node.as<List>(); list != nullptr && list->capacity < list->size) {
    List own = json::new_elements<JsonView>(arena, list->size);
    for (const JsonView item : node.items()) {
      json::add_last(own, borrowing_node(arena, item));
    }
    cell = own;
  }
}

std::size_t place_of(const Map& map, std::string_view key) {
  return std::ranges::lower_bound(map.data, map.data + map.size, key, {}, &Member::key) - map.data;
}

// member_cell() turns a cell of any other type into a map, and appended_cell() into a list. A new element is
// null.
Cell& member_cell(Arena& arena, Cell& cell, std::string_view key) {
  own_elements(arena, cell);
  if (const JsonView present = JsonView(&cell)[key]; present.is_written()) {
    return owned(present);
  }
  Map& map = JsonView(&cell).is_object() ? std::get<Map>(cell) : cell.emplace<Map>();
  const Member member{.key = arena.copy(key), .value = json::new_node(arena)};
  insert_at(arena, map, place_of(map, key), member);
  return owned(member.value);
}

Cell& appended_cell(Arena& arena, Cell& cell) {
  own_elements(arena, cell);
  List& list = JsonView(&cell).is_array() ? std::get<List>(cell) : cell.emplace<List>();
  const JsonView item = json::new_node(arena);
  insert_at(arena, list, list.size, item);
  return owned(item);
}

}  // namespace

Value::Value(JsonView node) {
  if (node.exists()) {
    arena_ = Arena(bytes_in(node));
    root_ = json::new_node(arena_, json::copy_into(arena_, node));
  }
}

Value::Value(const std::vector<std::string>& texts) : Value(array()) {
  for (const std::string& text : texts) {
    appended_cell(arena_, root()) = arena_.copy(text);
  }
}

Value& Value::operator=(Value&& other) noexcept {
  arena_ = std::move(other.arena_);
  root_ = std::exchange(other.root_, {});
  return *this;
}

Value Value::overlay(JsonView base) {
  // This is enough for a few edits, and is small enough for malloc's quickest path.
  constexpr std::size_t expected_bytes = 1000;
  Arena arena(expected_bytes);
  const JsonView root = base.exists() ? borrowing_node(arena, base) : JsonView();
  return {std::move(arena), root};
}

Value Value::of(const Cell& cell) { return JsonView(&cell); }

Value Value::object(std::initializer_list<std::pair<std::string_view, Value>> members) {
  Value value = of(Map());
  for (const auto& [key, member] : members) {
    value.put(key, member);
  }
  return value;
}

Value Value::array(std::initializer_list<Value> items) {
  Value value = of(List());
  for (const Value& item : items) {
    value.push(item);
  }
  return value;
}

Cell& Value::root() {
  if (!root_.is_written()) {
    root_ = json::new_node(arena_);
  }
  return owned(root_);
}

void Value::graft(Cell& place, Value value) {
  place = value.root_.is_written() ? *value.root_.cell() : Cell();
  arena_.absorb(std::move(value.arena_));
}

void Value::put(std::string_view key, Value value) {
  graft(member_cell(arena_, root(), key), std::move(value));
}

void Value::push(Value value) { graft(appended_cell(arena_, root()), std::move(value)); }

bool Value::set(std::string_view pointer, Value value) {
  if (pointer.size() > max_nesting && std::cmp_greater(std::ranges::count(pointer, '/'), max_nesting)) {
    return false;
  }
  Cell* target = &root();
  for (PointerReader reader(pointer); !reader.at_end();) {
    const std::string_view token = reader.next();
    const JsonView parent(target);
    if (token == "-" && (parent.is_array() || !parent.exists())) {
      target = &appended_cell(arena_, *target);
    } else if (parent.is_object() || !parent.exists()) {
      target = &member_cell(arena_, *target, token);
    } else if (const auto index = json::index_of(token); index && parent.item(*index).is_written()) {
      own_elements(arena_, *target);
      target = &owned(parent.item(*index));
    } else {
      return false;
    }
  }
  graft(*target, std::move(value));
  return true;
}

bool Value::erase(std::string_view pointer) {
  Cell* parent = root_.is_written() ? &root() : nullptr;
  for (PointerReader reader(pointer); parent != nullptr && !reader.at_end();) {
    own_elements(arena_, *parent);
    const std::string_view token = reader.next();
    const JsonView node(parent);
    const std::size_t index = node.is_array() ? json::index_of(token).value_or(node.size()) : 0;
    const JsonView child = node.is_array() ? node.item(index) : node[token];
    if (child.is_written() && reader.at_end()) {
      auto* map = std::get_if<Map>(parent);
      map != nullptr ? erase_at(*map, place_of(*map, token)) : erase_at(std::get<List>(*parent), index);
      return true;
    }
    parent = child.is_written() ? &owned(child) : nullptr;
  }
  return false;
}

}  // namespace queuegate
