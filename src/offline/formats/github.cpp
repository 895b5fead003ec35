#include <fmt/format.h>

#include "formats/list.hpp"

// GitHub Actions' workflow commands.
namespace queuegate::offline {
namespace {

std::string percent_escaped(std::string_view text, std::string_view special) {
  std::string escaped;
  for (const char letter : text) {
    if (special.find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("%{:02X}", static_cast<int>(letter));
    }
  }
  return escaped;
}

std::string github_piece(const Result& result, const Style& /*style*/) {
  std::string_view file = result.position.file;
  file.remove_prefix(file.starts_with("./") ? 2 : 0);
  std::string commands;
  for (const auto& [finding, line] : result.remarks) {
    commands += fmt::format("::{} file={},line={},title={}::{}\n", name_of(finding.severity),
                            printable(percent_escaped(file, "%\r\n:,")), line, name_of(finding.code),
                            percent_escaped(annotation_text(result, finding), "%\r\n"));
  }
  return commands;
}

std::string github_whole(const Strings& pieces, const Tally& tally, const Style& /*style*/) {
  return join(pieces, "") + tally_text(tally) + "\n";
}

}  // namespace

Format github_format() { return {"github", github_piece, github_whole}; }

}  // namespace queuegate::offline
