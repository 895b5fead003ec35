#include <simdjson.h>

#include <nlohmann/json.hpp>

#include "queuegate/base/json.hpp"

namespace queuegate {
namespace {

// A thread keeps its parser's buffers for texts up to this size; a larger text must not pin memory.
constexpr std::size_t kept_capacity = std::size_t{32} * 1024;

nlohmann::json convert(simdjson::dom::element element, ManagedFields managed, bool is_metadata) {
  using Type = simdjson::dom::element_type;
  switch (element.type()) {
    case Type::OBJECT: {
      nlohmann::json::object_t object;
      const simdjson::dom::object members = element.get_object().value_unsafe();
      for (const auto [key, value] : members) {
        if (managed == ManagedFields::keep || !is_metadata || key != "managedFields") {
          object.insert_or_assign(std::string(key), convert(value, managed, key == "metadata"));
        }
      }
      return object;
    }
    case Type::ARRAY: {
      nlohmann::json::array_t array;
      const simdjson::dom::array items = element.get_array().value_unsafe();
      array.reserve(items.size());
      for (const auto item : items) {
        array.push_back(convert(item, managed, false));
      }
      return array;
    }
    case Type::STRING: return element.get_string().value_unsafe();
    case Type::INT64: return element.get_int64().value_unsafe();
    case Type::UINT64: return element.get_uint64().value_unsafe();
    case Type::DOUBLE: return element.get_double().value_unsafe();
    case Type::BOOL: return element.get_bool().value_unsafe();
    default: return nullptr;
  }
}

std::optional<Value> parse_with(simdjson::dom::parser& parser, std::string_view text, ManagedFields managed) {
  const std::size_t capacity = std::max(text.size(), kept_capacity);
  if (parser.capacity() < capacity && parser.allocate(capacity, max_nesting + 1) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  simdjson::dom::element root;
  if (text.empty() || parser.parse(text.data(), text.size()).get(root) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  return Value::adopt(convert(root, managed, false));
}

}  // namespace

std::optional<Value> parse_json(std::string_view text, ManagedFields managed) {
  if (text.size() > kept_capacity) {
    simdjson::dom::parser parser;
    return parse_with(parser, text, managed);
  }
  thread_local simdjson::dom::parser kept_parser;
  return parse_with(kept_parser, text, managed);
}

}  // namespace queuegate
