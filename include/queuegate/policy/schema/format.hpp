#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/manifest/document.hpp"

// The policy format as data. The loader checks documents against it, and the schema is printed from it.
namespace queuegate {

inline constexpr std::string_view policy_api_version = "queuegate.io/v1";

// What a single value, or the key of a map, must be.
struct ScalarType {
  // "a duration".
  std::string_view noun;
  // JSON Schema's names for the types that it may be written as; empty for any.
  std::vector<std::string_view> json_types;
  // How to write one.
  std::string_view advice;
  // Null accepts every text. Variables have been expanded.
  bool (*accepts)(std::string_view text) = nullptr;
  // A better spelling for a text that was refused; may be null, or give nothing.
  std::string (*guess)(std::string_view text) = nullptr;
  bool takes_variables = false;
};

struct Shape;
using ShapePtr = std::shared_ptr<const Shape>;

struct ShapeMember {
  std::string_view name;
  ShapePtr shape;
  std::string_view description;
  bool required = false;
};

struct Shape {
  enum class Form : std::uint8_t { scalar, choice, list, map, record };

  Form form = Form::scalar;
  // Of a scalar, or of a map's keys.
  ScalarType type;
  std::vector<std::string_view> choices;
  // Of a list's items or a map's values.
  ShapePtr element;
  std::vector<ShapeMember> members;
  // An empty list, map or record would be a mistake.
  bool needs_content = false;
};

// One member for each kind of document.
const std::vector<ShapeMember>& policy_format();

// Everything in the document that the shape does not allow.
Problems check_shape(const Document& document, const Shape& shape);

// JSON Schema, draft 7, for one document of a policy.
Value policy_schema();

}  // namespace queuegate
