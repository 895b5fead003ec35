#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/json/pointer.hpp"
#include "queuegate/policy/model/fields.hpp"
#include "subject.hpp"

namespace queuegate {

// Of the edits, and of the requirements. A `*` could give very many more, at a kilobyte each.
inline constexpr std::size_t most_findings = 10'000;

// One place where a field has a value, or could have one.
struct Reading {
  // Into what was submitted.
  std::string pointer;
  // "the wall time", "the memory of container train".
  std::string name;
  bool written = false;
  std::string text;
  // Also for an absent resource, which is 0, and an absent wall time, which is larger than any other.
  std::optional<Quantity> number;
};

// What conditions are tested on.
struct FieldSource {
  const Subject& subject;
  const Workload& workload;
  // For each pod set, before a flavor added to them. Null if none has.
  const std::vector<NodeDemands>* own_demands = nullptr;
};

// One at a time, since a `*` can stand for most of a large object. False if the kind lacks the field.
using ReadingVisitor = std::function<void(const Reading&)>;
bool visit_readings(const FieldSource& source, Field field, const std::string& key,
                    const ReadingVisitor& visit);

bool is_duration(Field field);
bool is_wall_time(Field field);
bool is_resource(Field field);
// An update is judged image by image, so findings on these are told apart by their messages.
bool points_at_image(std::string_view pointer);
Escaping escaping_of(Field field);

// The pointers into the workload at which a field that is one value of the object stands.
// False if the kind lacks it.
bool visit_field_pointers(const Subject& subject, JsonView object, Field field, const std::string& key,
                          const PointerVisitor& visit);

}  // namespace queuegate
