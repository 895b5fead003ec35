#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "queuegate/base/json/json.hpp"
#include "queuegate/decide/decide.hpp"

namespace queuegate::admission {

inline constexpr std::size_t largest_review = std::size_t{16} * 1024 * 1024;
// A tree's memory goes by its values. A real object has one for about 20 bytes.
inline constexpr std::size_t most_review_values = 750'000;

struct Review {
  // Owns what the submission points at.
  Value body;
  std::string uid;
  std::string kind;
  // CREATE, UPDATE, DELETE or CONNECT.
  std::string operation;
  bool dry_run = false;
  Submission submission;
};

// Nothing unless the text is a whole admission.k8s.io/v1 request.
std::optional<Review> read_review(std::string_view text);

// Allows, with the patch from the submitted object to this one.
std::string answer_with_patch(const Review& review, JsonView edited, const Findings& warnings);
// Allows or refuses, with warnings and audit annotations.
std::string answer_with_verdict(const Review& review, const Decision& decision);
// A 429, which kubectl retries by itself, for when no decision can be made now.
std::string answer_try_again(const Review& review, std::string_view reason, bool from_controller);

// Comma-separated, each once, as the audit log and our own have them.
std::string codes_of(const Findings& findings);

}  // namespace queuegate::admission
