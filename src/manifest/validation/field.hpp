#pragma once

#include <string>
#include <utility>
#include <vector>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/base/json/pointer.hpp"

namespace queuegate::validation {

// A field of an object, together with the field's pointer and the list that collects findings.
class Field {
 public:
  Field(JsonView node, std::string pointer, Findings& findings)
      : node_(node), pointer_(std::move(pointer)), findings_(&findings) {}

  [[nodiscard]] JsonView view() const { return node_; }
  const JsonView* operator->() const { return &node_; }
  Field operator[](std::string_view key) const {
    return {node_[key], child_pointer(pointer_, key), *findings_};
  }
  [[nodiscard]] Field at(std::string_view pointer) const {
    return {node_.at(pointer), pointer_ + std::string(pointer), *findings_};
  }
  [[nodiscard]] std::vector<Field> items() const {
    std::vector<Field> fields;
    for (const JsonView item : node_.items()) {
      fields.emplace_back(item, pointer_ + "/" + std::to_string(fields.size()), *findings_);
    }
    return fields;
  }

  // The finding's message is the field's name followed by the reason.
  void refuse(const std::string& reason, std::string fix) const {
    findings_->push_back(
        {.message = dotted(pointer_) + " " + reason, .fix = std::move(fix), .pointer = pointer_});
  }

 private:
  JsonView node_;
  std::string pointer_;
  Findings* findings_;
};

// Checks the resources of a pod spec's containers, and the pod-level resources.
void check_resources(const Field& spec);

}  // namespace queuegate::validation
