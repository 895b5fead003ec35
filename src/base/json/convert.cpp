#include "queuegate/base/json/convert.hpp"

#include <limits>
#include <nlohmann/json.hpp>

#include "json/cells.hpp"

namespace queuegate {
namespace {

json::Cell cell_from(const nlohmann::json& tree, Arena& arena) {
  using Type = nlohmann::json::value_t;
  switch (tree.type()) {
    case Type::object: {
      json::Map map = json::new_elements<Member>(arena, tree.size());
      for (const auto& [key, value] : tree.get_ref<const nlohmann::json::object_t&>()) {
        json::add_last(map,
                       {.key = arena.copy(key), .value = json::new_node(arena, cell_from(value, arena))});
      }
      return map;
    }
    case Type::array: {
      json::List list = json::new_elements<JsonView>(arena, tree.size());
      for (const nlohmann::json& item : tree) {
        json::add_last(list, json::new_node(arena, cell_from(item, arena)));
      }
      return list;
    }
    case Type::string: return arena.copy(tree.get_ref<const std::string&>());
    case Type::boolean: return tree.get<bool>();
    case Type::number_float: return tree.get<double>();
    case Type::number_unsigned:
      if (tree.get<std::uint64_t>() > std::numeric_limits<std::int64_t>::max()) {
        return tree.get<std::uint64_t>();
      }
      [[fallthrough]];
    case Type::number_integer: return tree.get<std::int64_t>();
    default: return {};
  }
}

struct ToNlohmann {
  nlohmann::json operator()(std::monostate /*null*/) const { return nullptr; }
  nlohmann::json operator()(auto scalar) const { return scalar; }
  nlohmann::json operator()(json::List list) const {
    nlohmann::json::array_t items;
    for (const JsonView item : std::span(list.data, list.size)) {
      items.push_back(to_nlohmann(item));
    }
    return items;
  }
  nlohmann::json operator()(json::Map map) const {
    nlohmann::json::object_t members;
    for (const auto& [key, value] : std::span(map.data, map.size)) {
      members.emplace_hint(members.end(), key, to_nlohmann(value));
    }
    return members;
  }
};

}  // namespace

Value from_nlohmann(const nlohmann::json& tree) {
  Arena arena;
  const JsonView root = json::new_node(arena, cell_from(tree, arena));
  return {std::move(arena), root};
}

nlohmann::json to_nlohmann(JsonView node) {
  return node.is_written() ? std::visit(ToNlohmann(), *node.cell()) : nlohmann::json();
}

}  // namespace queuegate
