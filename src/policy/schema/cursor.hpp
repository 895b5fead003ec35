#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "queuegate/base/text/text.hpp"
#include "queuegate/base/units/resources.hpp"
#include "queuegate/manifest/document.hpp"

namespace queuegate {

// A value in a document, with its position, so that a problem can be reported there. The accessors never
// report a wrong type, because check_shape() has done so. They return an empty value instead.
class Cursor {
 public:
  Cursor(const Document& document, Problems& problems)
      : document_(&document), problems_(&problems), node_(document.object.view()) {}

  Cursor operator[](std::string_view key) const { return child(key, node_[key]); }
  [[nodiscard]] std::vector<Cursor> items() const;
  [[nodiscard]] std::vector<std::pair<std::string_view, Cursor>> members() const;

  [[nodiscard]] JsonView view() const { return node_; }
  [[nodiscard]] bool exists() const { return node_.exists(); }
  [[nodiscard]] bool is_true() const { return node_.is_true(); }
  [[nodiscard]] std::string text() const { return node_.scalar(); }
  [[nodiscard]] Strings texts() const;
  [[nodiscard]] Resources amounts() const;

  // The path as a message shows it: "spec.limits[0].max".
  [[nodiscard]] std::string path() const;
  [[nodiscard]] Position position() const { return document_->locate(pointer_); }
  [[nodiscard]] bool from_cluster() const { return document_->source_map == nullptr; }
  void complain(std::string message, std::string fix, Severity severity = Severity::error) const;

 private:
  [[nodiscard]] Cursor child(std::string_view key, JsonView node) const;

  const Document* document_;
  Problems* problems_;
  JsonView node_;
  std::string pointer_;
};

// Makes a fix: "did you mean ...?" if a choice is close to the text, or else the list of choices. With no
// choices, the fix is `otherwise`.
std::string suggest_among(std::string_view text, const Strings& choices, std::string_view otherwise = {});

}  // namespace queuegate
