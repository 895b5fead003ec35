#include "queuegate/manifest/chunks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "queuegate/base/text/text.hpp"
#include "queuegate/base/text/unicode.hpp"

namespace queuegate {
namespace {

constexpr std::string_view utf8_bom = "\xEF\xBB\xBF";
// kubectl looks this far for the brace that starts JSON.
constexpr std::size_t sniffed_bytes = 4096;

// The template's path in a `# Source:` line, which Helm writes above each document. Any other line gives "".
std::string_view helm_source(std::string_view line) {
  constexpr std::string_view prefix = "# Source: ";
  const std::string_view path = line.starts_with(prefix) ? trim(line.substr(prefix.size())) : "";
  const bool in_chart =
      path.find("/templates/") != std::string_view::npos || path.find("crds/") != std::string_view::npos;
  return in_chart && path.find("://") == std::string_view::npos ? path : "";
}

}  // namespace

Splitter::Splitter(std::string file_name, HelmSources helm)
    : file_name_(std::move(file_name)), helm_(helm), open_{.start = {file_name_, 1}} {}

Chunks Splitter::feed(std::string_view bytes) {
  Chunks chunks;
  if (stopped()) {
    return chunks;
  }
  unread_.append(bytes);
  if (stage_ == Stage::sniffing && unread_.size() >= sniffed_bytes) {
    sniff();
  }
  if (stage_ == Stage::lines) {
    take_lines(chunks);
  }
  if (unread_.size() + open_.text.size() > max_chunk_bytes) {
    refuse(fmt::format("a document is larger than {} MiB", max_chunk_bytes >> 20U), "", chunks);
    stage_ = Stage::stopped;
  }
  return chunks;
}

Chunks Splitter::finish() {
  if (stage_ == Stage::sniffing) {
    sniff();
  }
  if (stage_ == Stage::utf16) {
    unread_ = utf16_to_utf8(unread_);
    sniff();
  }
  Chunks chunks;
  if (stage_ == Stage::json) {
    chunks.push_back({.text = std::move(unread_), .start = open_.start, .may_be_json = true});
  } else if (stage_ == Stage::lines) {
    if (!unread_.empty() && !unread_.ends_with('\n')) {
      unread_ += '\n';
    }
    take_lines(chunks);
    close_chunk(chunks);
  }
  return chunks;
}

void Splitter::sniff() {
  if (unread_.starts_with("\xFF\xFE") || unread_.starts_with("\xFE\xFF")) {
    stage_ = Stage::utf16;
    return;
  }
  if (unread_.starts_with(utf8_bom)) {
    unread_.erase(0, utf8_bom.size());
  }
  const std::size_t first = unread_.find_first_not_of(" \t\r\n");
  stage_ = first < sniffed_bytes && unread_[first] == '{' ? Stage::json : Stage::lines;
}

void Splitter::take_lines(Chunks& chunks) {
  std::size_t start = 0;
  for (std::size_t end = unread_.find('\n', searched_); end != std::string::npos;
       end = unread_.find('\n', start)) {
    std::string_view lines = std::string_view(unread_).substr(start, end - start);
    // A carriage return without a line feed also ends a line.
    do {
      const std::string_view line = lines.substr(0, lines.find('\r'));
      take_line(line, chunks);
      lines.remove_prefix(std::min(line.size() + 1, lines.size()));
      ++line_;
    } while (!lines.empty());
    start = end + 1;
  }
  unread_.erase(0, start);
  searched_ = unread_.size();
}

void Splitter::take_line(std::string_view line, Chunks& chunks) {
  // Files that were joined with cat keep their byte order marks.
  if (line.starts_with(utf8_bom) && open_.text.empty()) {
    line.remove_prefix(utf8_bom.size());
  }
  if (line.starts_with("---")) {
    close_chunk(chunks);
    if (const std::string_view rest = trim(line.substr(3)); !rest.empty() && !rest.starts_with('#')) {
      refuse("kubectl allows only a comment after ---", "start the document on the next line", chunks);
    }
  } else if (helm_ == HelmSources::follow && open_.text.empty() && !helm_source(line).empty()) {
    open_.start = {std::string(helm_source(line)), 1};
  } else {
    open_.text.append(line).push_back('\n');
  }
}

void Splitter::close_chunk(Chunks& chunks) {
  Chunk chunk = std::exchange(open_, {.start = {file_name_, line_ + 1}});
  if (!chunk.text.empty()) {
    chunks.push_back(std::move(chunk));
  }
}

void Splitter::refuse(std::string message, std::string fix, Chunks& chunks) const {
  const Position position{file_name_, line_};
  chunks.push_back({.start = position, .problems = {{position, std::move(message), std::move(fix)}}});
}

Chunks split_chunks(std::string_view bytes, const std::string& file_name, HelmSources helm) {
  Splitter splitter(file_name, helm);
  Chunks chunks = splitter.feed(bytes);
  std::ranges::move(splitter.finish(), std::back_inserter(chunks));
  return chunks;
}

}  // namespace queuegate
