#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "queuegate/base/json/arena.hpp"

// JSON trees. They never throw on a missing field or a wrong type, which untrusted objects are full of.
// A tree lies in an arena because a review is parsed, copied and freed, and with nlohmann's trees, which
// allocate for every key and string, that was half of its cost.
namespace queuegate {

inline constexpr std::size_t max_nesting = 256;

class JsonView;
struct Member;

namespace json {

template <typename Element>
struct Elements {
  Element* data = nullptr;
  std::uint32_t size = 0;
  std::uint32_t capacity = 0;
};
using List = Elements<JsonView>;
// Sorted by key.
using Map = Elements<Member>;
// An unsigned number is one too large to be signed.
using Cell =
    std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string_view, List, Map>;

}  // namespace json

// A read-only view that may point at nothing. It must not outlive its Value.
class JsonView {
 public:
  JsonView() = default;
  explicit JsonView(const json::Cell* cell) : cell_(cell) {}

  // Present, if only as null.
  [[nodiscard]] bool is_written() const { return cell_ != nullptr; }
  // Present and not null.
  [[nodiscard]] bool exists() const { return is_written() && as<std::monostate>() == nullptr; }
  [[nodiscard]] bool is_object() const { return as<json::Map>() != nullptr; }
  [[nodiscard]] bool is_array() const { return as<json::List>() != nullptr; }
  [[nodiscard]] bool is_string() const { return as<std::string_view>() != nullptr; }
  [[nodiscard]] bool is_bool() const { return as<bool>() != nullptr; }
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_true() const { return is_bool() && *as<bool>(); }
  // "a map", "a list", "a string", "a number", "a boolean" or "nothing".
  [[nodiscard]] std::string_view type_name() const;

  JsonView operator[](std::string_view key) const;
  [[nodiscard]] JsonView item(std::size_t index) const;
  [[nodiscard]] JsonView at(std::string_view pointer) const;

  // Empty unless this is a string.
  [[nodiscard]] std::string_view text() const { return is_string() ? *as<std::string_view>() : ""; }
  [[nodiscard]] std::string str() const { return std::string(text()); }
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  // A string as it is; anything else as JSON; empty for nothing.
  [[nodiscard]] std::string scalar() const;

  [[nodiscard]] std::size_t size() const;
  // These two are valid until an element is added to or erased from this very list or map.
  [[nodiscard]] std::span<const JsonView> items() const;
  [[nodiscard]] std::span<const Member> members() const;

  // Bytes that are not UTF-8 are replaced. A negative indent gives one line.
  [[nodiscard]] std::string dump(int indent = -1) const;

  bool operator==(const JsonView& other) const;

  // For the code that makes and writes trees.
  [[nodiscard]] const json::Cell* cell() const { return cell_; }
  template <typename Content>
  [[nodiscard]] const Content* as() const {
    return std::get_if<Content>(cell_);
  }

 private:
  const json::Cell* cell_ = nullptr;
};

struct Member {
  std::string_view key;
  JsonView value;
  bool operator==(const Member&) const = default;
};

inline std::span<const JsonView> JsonView::items() const {
  const auto* list = as<json::List>();
  return list == nullptr ? std::span<const JsonView>() : std::span<const JsonView>(list->data, list->size);
}

inline std::span<const Member> JsonView::members() const {
  const auto* map = as<json::Map>();
  return map == nullptr ? std::span<const Member>() : std::span<const Member>(map->data, map->size);
}

// An owned tree; null by default. Moving or editing it keeps its Nodes valid, so what an edit replaces is
// freed only with the whole tree.
class Value {
 public:
  Value() = default;
  // NOLINTBEGIN(google-explicit-constructor): implicit, so that literals read like JSON.
  Value(JsonView node);
  Value(std::string_view text) : Value(of(text)) {}
  Value(const std::string& text) : Value(std::string_view(text)) {}
  Value(const char* text) : Value(std::string_view(text)) {}
  Value(const std::vector<std::string>& texts);
  template <std::integral Number>
  Value(Number number)
      : Value(of(static_cast<std::conditional_t<std::same_as<Number, bool>, bool, std::int64_t>>(number))) {}
  operator JsonView() const { return view(); }
  // NOLINTEND(google-explicit-constructor)
  // `root` lies in the arena.
  Value(Arena arena, JsonView root) : arena_(std::move(arena)), root_(root) {}
  Value(const Value& other) : Value(other.view()) {}
  Value(Value&& other) noexcept : arena_(std::move(other.arena_)), root_(std::exchange(other.root_, {})) {}
  Value& operator=(const Value& other) { return *this = Value(other); }
  Value& operator=(Value&& other) noexcept;
  ~Value() = default;

  static Value real(double number) { return of(number); }
  static Value object(std::initializer_list<std::pair<std::string_view, Value>> members = {});
  static Value array(std::initializer_list<Value> items = {});

  [[nodiscard]] JsonView view() const { return root_; }
  JsonView operator[](std::string_view key) const { return view()[key]; }
  [[nodiscard]] JsonView at(std::string_view pointer) const { return view().at(pointer); }
  [[nodiscard]] Value copy_at(std::string_view pointer) const { return at(pointer); }
  [[nodiscard]] std::string dump(int indent = -1) const { return view().dump(indent); }

  // Each makes this a map, or a list, if it is not one.
  void put(std::string_view key, Value value);
  void push(Value value);

  // Creates missing parents; the token "-" appends. False if a scalar or a bad index is in the way.
  bool set(std::string_view pointer, Value value);
  bool erase(std::string_view pointer);

  bool operator==(const Value& other) const { return view() == other.view(); }

 private:
  static Value of(const json::Cell& cell);
  json::Cell& root();
  void graft(json::Cell& place, Value value);

  Arena arena_;
  JsonView root_;
};

enum class ManagedFields : std::uint8_t { keep, drop };

// Counts the maps, lists and scalars of a JSON text, without the memory that parsing it takes.
bool has_more_values(std::string_view text, std::size_t limit);

// Nothing if the text is not one JSON value, or is nested deeper than max_nesting.
// metadata.managedFields is most of an API object and no decision reads it.
std::optional<Value> parse_json(std::string_view text, ManagedFields managed = ManagedFields::keep);

// The RFC 6902 operations that turn one tree into the other.
Value json_patch(JsonView from, JsonView to);

}  // namespace queuegate
