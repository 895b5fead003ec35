#include "queuegate/policy/model/variables.hpp"

#include "queuegate/base/text/text.hpp"

namespace queuegate {
namespace {

constexpr std::string_view namespace_variable = "${namespace}";
constexpr std::string_view user_variable = "${user}";

std::string user_for(std::string_view user, Escaping escaping) {
  if (escaping == Escaping::text || user.empty()) {
    return std::string(user);
  }
  if (escaping == Escaping::queue_name && is_label_value(user) && !is_dns_subdomain(user)) {
    // A name such as Ann_B is a label value but no DNS name. The newline makes label_safe() hash it, and
    // cannot cause a collision, because no user's name ends in a newline.
    return label_safe(std::string(user) + '\n');
  }
  return label_safe(user);
}

}  // namespace

std::string Variables::expand(std::string_view text, Escaping escaping) const {
  if (!has_variable(text)) {
    return std::string(text);
  }
  std::string expanded;
  expanded.reserve(text.size() + ns.size());
  for (std::string_view rest = text; !rest.empty();) {
    if (rest.starts_with(namespace_variable)) {
      expanded += ns;
      rest.remove_prefix(namespace_variable.size());
    } else if (rest.starts_with(user_variable)) {
      expanded += user_for(user, escaping);
      rest.remove_prefix(user_variable.size());
    } else {
      const std::string_view plain = rest.substr(0, rest.find('$', 1));
      expanded += plain;
      rest.remove_prefix(plain.size());
    }
  }
  constexpr std::size_t longest_label = 63;
  const bool too_long = escaping != Escaping::text && expanded.size() > longest_label && !is_glob(text);
  return too_long ? label_safe(expanded) : std::move(expanded);
}

std::string Variables::show(std::string_view text, Escaping escaping) const {
  const bool lacks_user = user.empty() && text.find(user_variable) != std::string_view::npos;
  return lacks_user ? Variables{.ns = ns, .user = user_variable}.expand(text) : expand(text, escaping);
}

std::string variables_as_glob(std::string_view text) {
  return Variables{.ns = "*", .user = "*"}.expand(text);
}

}  // namespace queuegate
