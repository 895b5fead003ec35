#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "queuegate/offline/audit/audit.hpp"

namespace queuegate::offline {
namespace {

struct EffectWords {
  std::string_view name;
  std::string_view heading;
  Colour colour;
};

const EffectWords& words_for(Effect effect) {
  static constexpr auto words = std::to_array<EffectWords>(
      {{"refused", "Would be refused", Colour::red},
       {"over-limit", "Would be over a limit", Colour::red},
       {"held", "Would wait", Colour::yellow},
       {"edited", "Would be edited", Colour::yellow},
       {"warned", "Would get a warning", Colour::yellow},
       {"unknown", "May fare otherwise, because the creator's groups are unknown", Colour::yellow}});
  return words.at(static_cast<std::size_t>(effect));
}

std::string cause_text(const AuditCause& cause) {
  constexpr std::size_t most_shown = 20;
  const std::string source = cause.source.file.empty() ? "" : " (" + cause.source.str() + ")";
  std::string text =
      fmt::format("  {}: {}\n", printable(cause.cause + source), counted(cause.workloads.size(), "workload"));
  for (std::size_t index = 0; index < std::min(cause.workloads.size(), most_shown); ++index) {
    const auto& [kind, ns, name, message] = cause.workloads[index];
    // Only no-route has lines of its own, one for each destination. Any other newline came from a user.
    Strings lines = cause.cause == name_of(Code::no_route) ? split(message, '\n') : Strings{message};
    std::ranges::transform(lines, lines.begin(), printable);
    text += fmt::format("    {}: {}\n", printable(fmt::format("{} {}/{}", kind, ns, name)),
                        join(lines, "\n      "));
  }
  if (cause.workloads.size() > most_shown) {
    text += fmt::format("    and {} more; -o json lists them all\n", cause.workloads.size() - most_shown);
  }
  return text;
}

}  // namespace

std::string audit_text(const Audit& audit, const Style& style) {
  std::string text;
  std::optional<Effect> section;
  for (const AuditCause& cause : audit.causes) {
    if (std::exchange(section, cause.effect) != cause.effect) {
      text += paint(words_for(cause.effect).heading, words_for(cause.effect).colour, style) + "\n";
    }
    text += cause_text(cause);
  }
  return text + fmt::format("{} checked, {} refused, {} held, {} edited\n", audit.tally.checked,
                            audit.tally.refused, audit.tally.held, audit.edited);
}

Value to_json(const Audit& audit) {
  Value causes = Value::array();
  for (const AuditCause& cause : audit.causes) {
    Value workloads;
    for (const auto& [kind, ns, name, message] : cause.workloads) {
      workloads.push(
          Value::object({{"kind", kind}, {"namespace", ns}, {"name", name}, {"message", message}}));
    }
    causes.push(Value::object({{"effect", words_for(cause.effect).name},
                               {"cause", cause.cause},
                               {"source", cause.source.file.empty() ? Value() : Value(cause.source.str())},
                               {"workloads", workloads}}));
  }
  return Value::object({{"checked", audit.tally.checked},
                        {"refused", audit.tally.refused},
                        {"held", audit.tally.held},
                        {"edited", audit.edited},
                        {"causes", causes}});
}

}  // namespace queuegate::offline
