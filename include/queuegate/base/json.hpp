#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// Two thin handles on nlohmann::json. They keep its header out of every other file, and they never throw
// on a missing field or a wrong type, which untrusted objects are full of.
namespace queuegate {

inline constexpr std::size_t max_nesting = 256;

// A read-only view that may point at nothing. It must not outlive its Value.
class Node {
 public:
  Node() = default;
  explicit Node(const nlohmann::json* json) : json_(json) {}

  // Present and not null.
  [[nodiscard]] bool exists() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_string() const;
  [[nodiscard]] bool is_bool() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_true() const;
  // "a map", "a list", "a string", "a number", "a boolean" or "nothing".
  [[nodiscard]] std::string_view type_name() const;

  Node operator[](std::string_view key) const;
  [[nodiscard]] Node item(std::size_t index) const;
  [[nodiscard]] Node at(std::string_view pointer) const;

  // Empty unless this is a string.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string str() const { return std::string(text()); }
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  // A string as it is; anything else as JSON; empty for nothing.
  [[nodiscard]] std::string scalar() const;

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] std::vector<Node> items() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, Node>> members() const;

  // Bytes that are not UTF-8 are replaced. A negative indent gives one line.
  [[nodiscard]] std::string dump(int indent = -1) const;
  [[nodiscard]] const nlohmann::json* raw() const { return json_; }

  bool operator==(const Node& other) const;

 private:
  const nlohmann::json* json_ = nullptr;
};

// An owned tree; null by default. Moving it keeps its Nodes valid.
class Value {
 public:
  Value();
  // NOLINTBEGIN(google-explicit-constructor): implicit, so that literals read like JSON.
  Value(Node node);
  Value(std::string_view text);
  Value(const std::string& text) : Value(std::string_view(text)) {}
  Value(const char* text) : Value(std::string_view(text)) {}
  Value(const std::vector<std::string>& texts);
  template <std::integral Number>
  Value(Number number) : Value() {
    if constexpr (std::same_as<Number, bool>) {
      assign_bool(number);
    } else {
      assign_integer(static_cast<std::int64_t>(number));
    }
  }
  operator Node() const { return node(); }
  // NOLINTEND(google-explicit-constructor)
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  static Value adopt(nlohmann::json&& json);
  static Value real(double number);
  static Value object(std::initializer_list<std::pair<std::string_view, Value>> members = {});
  static Value array(std::initializer_list<Value> items = {});

  [[nodiscard]] Node node() const { return Node(json_.get()); }
  Node operator[](std::string_view key) const { return node()[key]; }
  [[nodiscard]] Node at(std::string_view pointer) const { return node().at(pointer); }
  [[nodiscard]] std::string dump(int indent = -1) const { return node().dump(indent); }

  // Each makes this a map, or a list, if it is not one.
  void put(std::string_view key, Value value);
  void push(Value value);

  // Creates missing parents; the token "-" appends. False if a scalar or a bad index is in the way.
  bool set(std::string_view pointer, Value value);
  bool erase(std::string_view pointer);
  // Moves a subtree out, leaving null.
  Value take(std::string_view pointer);

  bool operator==(const Value& other) const { return node() == other.node(); }

 private:
  nlohmann::json& tree();
  void assign_bool(bool flag);
  void assign_integer(std::int64_t number);

  std::unique_ptr<nlohmann::json> json_;
};

enum class ManagedFields : std::uint8_t { keep, drop };

// Nothing if the text is not one JSON value, or is nested deeper than max_nesting.
// metadata.managedFields is most of an API object and no decision reads it.
std::optional<Value> parse_json(std::string_view text, ManagedFields managed = ManagedFields::keep);

// The RFC 6902 operations that turn one tree into the other.
Value json_patch(Node from, Node to);

}  // namespace queuegate
