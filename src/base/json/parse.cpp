#include <simdjson.h>

#include <algorithm>
#include <span>

#include "queuegate/base/json/cells.hpp"
#include "queuegate/base/json/json.hpp"

namespace queuegate {
namespace {

// A thread keeps its parser's buffers for texts up to this size; a larger text must not pin memory.
constexpr std::size_t kept_capacity = std::size_t{32} * 1024;

// simdjson's size() stops at 2^24 - 1, so a larger container is counted here.
template <typename Container>
std::size_t count_of(Container container) {
  constexpr std::size_t saturated = 0xFFFFFF;
  std::size_t count = container.size();
  if (count == saturated) {
    count = 0;
    for (auto element = container.begin(); element != container.end(); ++element) {
      ++count;
    }
  }
  return count;
}

class TapeReader {
 public:
  TapeReader(Arena& arena, ManagedFields managed) : arena_(arena), managed_(managed) {}

  JsonView read(simdjson::dom::element element, bool is_metadata = false) {
    using Type = simdjson::dom::element_type;
    switch (element.type()) {
      case Type::OBJECT: return keep(read_map(element.get_object().value_unsafe(), is_metadata));
      case Type::ARRAY: return keep(read_list(element.get_array().value_unsafe()));
      case Type::STRING: return keep(arena_.copy(element.get_string().value_unsafe()));
      case Type::INT64: return keep(element.get_int64().value_unsafe());
      case Type::UINT64: return keep(element.get_uint64().value_unsafe());
      case Type::DOUBLE: return keep(element.get_double().value_unsafe());
      case Type::BOOL: return keep(element.get_bool().value_unsafe());
      default: return keep({});
    }
  }

 private:
  JsonView keep(const json::Cell& cell) { return json::new_node(arena_, cell); }

  json::Map read_map(simdjson::dom::object members, bool is_metadata) {
    json::Map map = json::new_elements<Member>(arena_, count_of(members));
    for (const auto [key, value] : members) {
      if (managed_ == ManagedFields::keep || !is_metadata || key != "managedFields") {
        json::add_last(map, {.key = arena_.copy(key), .value = read(value, key == "metadata")});
      }
    }
    json::sort_members(map);
    return map;
  }

  json::List read_list(simdjson::dom::array items) {
    json::List list = json::new_elements<JsonView>(arena_, count_of(items));
    for (const auto item : items) {
      json::add_last(list, read(item));
    }
    return list;
  }

  Arena& arena_;
  ManagedFields managed_;
};

std::optional<Value> parse_with(simdjson::dom::parser& parser, std::string_view text, ManagedFields managed) {
  const std::size_t capacity = std::max(text.size(), kept_capacity);
  if (parser.capacity() < capacity && parser.allocate(capacity, max_nesting + 1) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  simdjson::dom::element tape;
  if (text.empty() || parser.parse(text.data(), text.size()).get(tape) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  // An API object's tree takes about three times its text.
  Arena arena(std::min(3 * text.size(), kept_capacity));
  const JsonView root = TapeReader(arena, managed).read(tape);
  return Value(std::move(arena), root);
}

// Each value but the first takes two bytes or more, and follows a comma or an opening bracket. The text is
// counted in blocks of a fixed size, so that the compiler vectorises the loop.
bool surely_has_at_most(std::string_view text, std::size_t values) {
  constexpr std::size_t block = 64;
  for (std::size_t separators = 0; separators + (text.size() / 2) >= values; text.remove_prefix(block)) {
    if (text.size() < block) {
      return false;
    }
    std::uint8_t in_block = 0;
    for (const char letter : std::span(text).first<block>()) {
      in_block +=
          static_cast<int>(letter == ',') + static_cast<int>(letter == '[') + static_cast<int>(letter == '{');
    }
    separators += in_block;
  }
  return true;
}

}  // namespace

bool has_more_values(std::string_view text, std::size_t limit) {
  if (surely_has_at_most(text, limit)) {
    return false;
  }
  std::size_t values = 1;
  bool quoted = false;
  bool just_opened = false;
  for (std::size_t at = 0; at < text.size() && values <= limit; ++at) {
    const char letter = text[at];
    if (quoted) {
      at += letter == '\\' ? 1 : 0;
      quoted = letter != '"';
    } else if (static_cast<unsigned char>(letter) > ' ') {
      values += letter == ',' || (just_opened && letter != ']' && letter != '}') ? 1 : 0;
      just_opened = letter == '[' || letter == '{';
      quoted = letter == '"';
    }
  }
  return values > limit;
}

std::optional<Value> parse_json(std::string_view text, ManagedFields managed) {
  if (text.size() > kept_capacity) {
    simdjson::dom::parser parser;
    return parse_with(parser, text, managed);
  }
  thread_local simdjson::dom::parser kept_parser;
  return parse_with(kept_parser, text, managed);
}

}  // namespace queuegate
