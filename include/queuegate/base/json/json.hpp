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

// Marks a method whose result points into the object, so that clang-tidy reports a result that outlives a
// temporary object. GCC has no such attribute. JsonView's own methods cannot carry the mark, because clang
// would then report every chain such as value["a"]["b"].
#ifdef __clang__
#define QUEUEGATE_LIFETIME_BOUND [[clang::lifetimebound]]
#else
#define QUEUEGATE_LIFETIME_BOUND
#endif

// JSON trees. Reading a missing field or a field of the wrong type never throws, because untrusted objects
// often have both. A tree lives in an arena because every review is parsed, copied and freed, and an
// allocation for each key and string would double the cost of a review.
namespace queuegate {

inline constexpr std::size_t max_nesting = 256;

class JsonView;
struct Member;

namespace json {

template <typename Element>
struct Elements {
  Element* data = nullptr;
  std::uint32_t size = 0;
  // 0 in an overlay, for as long as the elements are those of the tree below it.
  std::uint32_t capacity = 0;
};
using List = Elements<JsonView>;
// The members are sorted by key.
using Map = Elements<Member>;
// One JSON value. std::uint64_t holds only the numbers that are too large for std::int64_t.
using Cell =
    std::variant<std::monostate, bool, std::int64_t, std::uint64_t, double, std::string_view, List, Map>;

}  // namespace json

// A read-only view of a part of a Value, or of an absent field. A view must not outlive its Value.
class JsonView {
 public:
  JsonView() = default;
  explicit JsonView(const json::Cell* cell) : cell_(cell) {}

  // The field is present, and may be null.
  [[nodiscard]] bool is_written() const { return cell_ != nullptr; }
  // The field is present and is not null.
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

  // The text is empty unless the value is a string.
  [[nodiscard]] std::string_view text() const { return is_string() ? *as<std::string_view>() : ""; }
  [[nodiscard]] std::string str() const { return std::string(text()); }
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  // A string gives its text, null or an absent field gives "", and any other value gives its JSON.
  [[nodiscard]] std::string scalar() const;

  [[nodiscard]] std::size_t size() const;
  // A span is valid until an element is added to or erased from the list or map that the span shows.
  [[nodiscard]] std::span<const JsonView> items() const;
  [[nodiscard]] std::span<const Member> members() const;

  // A negative indent gives one line. Bytes that are not UTF-8 become U+FFFD. Every control character is
  // escaped, so the text is safe in a terminal and is also valid YAML, as a server-side apply needs.
  [[nodiscard]] std::string dump(int indent = -1) const;

  bool operator==(const JsonView& other) const;

  // Only the code that builds or writes trees needs the cell.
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

// A tree that owns its memory, and is null by default. Views stay valid when the Value is moved or edited,
// so the parts that an edit replaces are freed only with the whole tree.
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
  operator JsonView() const QUEUEGATE_LIFETIME_BOUND { return view(); }
  // NOLINTEND(google-explicit-constructor)
  // `root` must have been allocated from `arena`.
  Value(Arena arena, JsonView root) : arena_(std::move(arena)), root_(root) {}
  Value(const Value& other) : Value(other.view()) {}
  Value(Value&& other) noexcept : arena_(std::move(other.arena_)), root_(std::exchange(other.root_, {})) {}
  Value& operator=(const Value& other) { return *this = Value(other); }
  Value& operator=(Value&& other) noexcept;
  ~Value() = default;

  // A copy that takes time only for the maps and lists that are edited, and reads the rest from `base`, which
  // must outlive it unchanged. A view of one of its parts may not show a later edit.
  static Value overlay(JsonView base);
  static Value real(double number) { return of(number); }
  static Value object(std::initializer_list<std::pair<std::string_view, Value>> members = {});
  static Value array(std::initializer_list<Value> items = {});

  [[nodiscard]] JsonView view() const QUEUEGATE_LIFETIME_BOUND { return root_; }
  JsonView operator[](std::string_view key) const QUEUEGATE_LIFETIME_BOUND { return view()[key]; }
  [[nodiscard]] JsonView at(std::string_view pointer) const QUEUEGATE_LIFETIME_BOUND {
    return view().at(pointer);
  }
  [[nodiscard]] Value copy_at(std::string_view pointer) const { return at(pointer); }
  [[nodiscard]] std::string dump(int indent = -1) const { return view().dump(indent); }

  // put() first turns a value of any other type into an empty map, and push() into an empty list.
  void put(std::string_view key, Value value);
  void push(Value value);

  // Creates missing parents, and appends for the token "-". Returns false if the pointer leads through a
  // scalar or a bad index.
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

// These two append what dump() would give, for a text that is written without a tree.
void append_json(JsonView value, std::string& text);
void append_json_string(std::string_view string, std::string& text);

enum class ManagedFields : std::uint8_t { keep, drop };

// Whether a JSON text has more than `limit` maps, lists and scalars. Unlike parsing, counting needs no
// memory.
bool has_more_values(std::string_view text, std::size_t limit);

// nullopt: the text is not exactly one JSON value, or is nested deeper than max_nesting.
// metadata.managedFields can be dropped because that field is most of an API object and no decision reads it.
std::optional<Value> parse_json(std::string_view text, ManagedFields managed = ManagedFields::keep);

// The RFC 6902 operations that turn `from` into `to`.
Value json_patch(JsonView from, JsonView to);
// The same as one line of JSON, made without a tree.
std::string json_patch_text(JsonView from, JsonView to);

}  // namespace queuegate
