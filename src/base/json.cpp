#include "queuegate/base/json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "queuegate/base/pointer.hpp"

namespace queuegate {
namespace {

using Json = nlohmann::json;

std::optional<std::size_t> index_of(std::string_view token) {
  std::size_t index = 0;
  const auto [end, error] = std::from_chars(token.begin(), token.end(), index);
  return error == std::errc{} && end == token.end() ? std::optional(index) : std::nullopt;
}

Json* mutable_at(const Value& value, std::string_view pointer) {
  return const_cast<Json*>(value.at(pointer).raw());
}

// nlohmann allocates a stack to destroy each map or list that is not empty. Our trees are of bounded
// depth, so they can be emptied from the leaves up instead, which is a fifth of a review's work less.
void empty_out(Json& json) {
  if (auto* object = json.get_ptr<Json::object_t*>()) {
    for (auto& [key, value] : *object) {
      empty_out(value);
    }
    object->clear();
  } else if (auto* array = json.get_ptr<Json::array_t*>()) {
    std::ranges::for_each(*array, empty_out);
    array->clear();
  }
}

// Consumes one step of a pointer. `unescaped` holds the token if it had an escape.
std::string_view take_token(std::string_view& pointer, std::string& unescaped) {
  const std::string_view step = pointer.substr(0, pointer.find('/', 1));
  pointer.remove_prefix(step.size());
  if (step.find('~') == std::string_view::npos) {
    return step.substr(1);
  }
  unescaped = step.substr(1);
  for (std::size_t at = unescaped.find('~'); at != std::string::npos && at + 1 < unescaped.size();
       at = unescaped.find('~', at + 1)) {
    unescaped.replace(at, 2, 1, unescaped[at + 1] == '1' ? '/' : '~');
  }
  return unescaped;
}

}  // namespace

bool Node::exists() const { return json_ != nullptr && !json_->is_null(); }
bool Node::is_object() const { return json_ != nullptr && json_->is_object(); }
bool Node::is_array() const { return json_ != nullptr && json_->is_array(); }
bool Node::is_string() const { return json_ != nullptr && json_->is_string(); }
bool Node::is_bool() const { return json_ != nullptr && json_->is_boolean(); }
bool Node::is_number() const { return json_ != nullptr && json_->is_number(); }
bool Node::is_true() const { return is_bool() && json_->get<bool>(); }

std::string_view Node::type_name() const {
  if (is_object()) {
    return "a map";
  }
  if (is_array()) {
    return "a list";
  }
  if (is_string()) {
    return "a string";
  }
  if (is_number()) {
    return "a number";
  }
  return is_bool() ? "a boolean" : "nothing";
}

Node Node::operator[](std::string_view key) const {
  if (!is_object()) {
    return {};
  }
  const auto& object = json_->get_ref<const Json::object_t&>();
  // In a small map a scan is quicker, since most keys differ in length.
  const auto found =
      object.size() <= 6
          ? std::ranges::find_if(object, [key](const auto& member) { return member.first == key; })
          : object.find(key);
  return found == object.end() ? Node() : Node(&found->second);
}

Node Node::item(std::size_t index) const {
  return is_array() && index < json_->size() ? Node(&(*json_)[index]) : Node();
}

Node Node::at(std::string_view pointer) const {
  Node node = *this;
  std::string unescaped;
  while (!pointer.empty() && node.json_ != nullptr) {
    const std::string_view token = take_token(pointer, unescaped);
    const auto index = node.is_array() ? index_of(token) : std::nullopt;
    node = index ? node.item(*index) : node[token];
  }
  return node;
}

std::string_view Node::text() const {
  return is_string() ? std::string_view(json_->get_ref<const std::string&>()) : std::string_view();
}

std::optional<std::int64_t> Node::integer() const {
  if (!is_number()) {
    return std::nullopt;
  }
  if (json_->is_number_float()) {
    const double number = json_->get<double>();
    const bool whole = std::trunc(number) == number && std::abs(number) < 9e18;
    return whole ? std::optional(static_cast<std::int64_t>(number)) : std::nullopt;
  }
  if (json_->is_number_unsigned() && json_->get<std::uint64_t>() > std::numeric_limits<std::int64_t>::max()) {
    return std::nullopt;
  }
  return json_->get<std::int64_t>();
}

std::string Node::scalar() const {
  if (const auto whole = integer()) {
    return std::to_string(*whole);
  }
  return is_string() || !exists() ? str() : dump();
}

std::size_t Node::size() const { return is_object() || is_array() ? json_->size() : 0; }

std::vector<Node> Node::items() const {
  std::vector<Node> nodes;
  if (is_array()) {
    nodes.reserve(json_->size());
    for (const Json& item : json_->get_ref<const Json::array_t&>()) {
      nodes.emplace_back(&item);
    }
  }
  return nodes;
}

std::vector<std::pair<std::string_view, Node>> Node::members() const {
  std::vector<std::pair<std::string_view, Node>> members;
  if (is_object()) {
    members.reserve(json_->size());
    for (const auto& [key, value] : json_->get_ref<const Json::object_t&>()) {
      members.emplace_back(key, Node(&value));
    }
  }
  return members;
}

bool Node::operator==(const Node& other) const {
  return exists() && other.exists() ? *json_ == *other.json_ : exists() == other.exists();
}

Value::Value() = default;
Value::Value(Node node) : json_(node.exists() ? std::make_unique<Json>(*node.raw()) : nullptr) {}
Value::Value(std::string_view text) : json_(std::make_unique<Json>(text)) {}
Value::Value(const std::vector<std::string>& texts) : json_(std::make_unique<Json>(texts)) {}
Value::Value(const Value& other) : Value(other.node()) {}
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) { return *this = Value(other); }
Value& Value::operator=(Value&& other) noexcept = default;

Value::~Value() {
  if (json_) {
    empty_out(*json_);
  }
}

Json& Value::tree() {
  if (!json_) {
    json_ = std::make_unique<Json>();
  }
  return *json_;
}

void Value::assign_bool(bool flag) { tree() = flag; }
void Value::assign_integer(std::int64_t number) { tree() = number; }

Value Value::adopt(Json&& json) {
  Value value;
  value.json_ = std::make_unique<Json>(std::move(json));
  return value;
}

Value Value::real(double number) { return adopt(Json(number)); }

Value Value::object(std::initializer_list<std::pair<std::string_view, Value>> members) {
  Value value = adopt(Json::object());
  for (const auto& [key, member] : members) {
    value.put(key, member);
  }
  return value;
}

Value Value::array(std::initializer_list<Value> items) {
  Value value = adopt(Json::array());
  for (const Value& item : items) {
    value.push(item);
  }
  return value;
}

void Value::put(std::string_view key, Value value) {
  if (!tree().is_object()) {
    tree() = Json::object();
  }
  tree()[key] = std::move(value.tree());
}

void Value::push(Value value) {
  if (!tree().is_array()) {
    tree() = Json::array();
  }
  tree().push_back(std::move(value.tree()));
}

bool Value::set(std::string_view pointer, Value value) {
  if (std::cmp_greater(std::ranges::count(pointer, '/'), max_nesting)) {
    return false;
  }
  Json* target = &tree();
  std::string unescaped;
  while (!pointer.empty()) {
    const std::string_view token = take_token(pointer, unescaped);
    if (target->is_null()) {
      *target = token == "-" ? Json::array() : Json::object();
    }
    if (target->is_object()) {
      target = &(*target)[token];
    } else if (target->is_array() && token == "-") {
      target = &target->emplace_back();
    } else if (const auto index = index_of(token); target->is_array() && index && *index < target->size()) {
      target = &(*target)[*index];
    } else {
      return false;
    }
  }
  *target = std::move(value.tree());
  return true;
}

bool Value::erase(std::string_view pointer) {
  if (pointer.empty() || at(pointer).raw() == nullptr) {
    return false;
  }
  const std::string_view parent_path = parent_pointer(pointer);
  Json& parent = *mutable_at(*this, parent_path);
  const std::string token = pointer_tokens(pointer.substr(parent_path.size())).front();
  if (parent.is_array()) {
    parent.erase(index_of(token).value_or(0));
  } else {
    parent.erase(token);
  }
  return true;
}

// NOLINTNEXTLINE(readability-make-member-function-const): it empties a part of the tree.
Value Value::take(std::string_view pointer) {
  Json* found = mutable_at(*this, pointer);
  return found == nullptr ? Value() : adopt(std::exchange(*found, nullptr));
}

}  // namespace queuegate
