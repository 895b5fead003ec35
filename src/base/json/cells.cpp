#include "queuegate/base/json/cells.hpp"

#include <algorithm>

namespace queuegate::json {
namespace {

inline bool is_before(const Member& one, const Member& other) {
  // Most keys differ in their first letter, and comparing that letter first saves a call.
  if (!one.key.empty() && !other.key.empty() && one.key.front() != other.key.front()) {
    return std::char_traits<char>::lt(one.key.front(), other.key.front());
  }
  return one.key < other.key;
}

}  // namespace

void sort_members(Map& map) {
  const std::span members(map.data, map.size);
  // stable_sort allocates, so the usual small map gets an insertion sort.
  if (members.size() > 32) {
    std::ranges::stable_sort(members, is_before);
  } else {
    for (std::size_t next = 1; next < members.size(); ++next) {
      const Member member = members[next];
      std::size_t at = next;
      for (; at > 0 && is_before(member, members[at - 1]); --at) {
        members[at] = members[at - 1];
      }
      members[at] = member;
    }
  }
  map.size = 0;
  for (const Member member : members) {
    map.size -= map.size > 0 && members[map.size - 1].key == member.key ? 1 : 0;
    members[map.size++] = member;
  }
}

Cell copy_into(Arena& arena, JsonView node) {
  if (node.is_object()) {
    Map map = new_elements<Member>(arena, node.members().size());
    for (const auto& [key, value] : node.members()) {
      add_last(map, {.key = arena.copy(key), .value = new_node(arena, copy_into(arena, value))});
    }
    return map;
  }
  if (node.is_array()) {
    List list = new_elements<JsonView>(arena, node.items().size());
    for (const JsonView item : node.items()) {
      add_last(list, new_node(arena, copy_into(arena, item)));
    }
    return list;
  }
  return node.is_string() ? arena.copy(node.text()) : *node.cell();
}

}  // namespace queuegate::json
