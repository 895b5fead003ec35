#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "queuegate/base/diagnostics/finding.hpp"
#include "queuegate/manifest/document.hpp"
#include "queuegate/manifest/value_count.hpp"

// Cuts a stream into pieces that can be parsed in any order, on any thread.
namespace queuegate {

inline constexpr std::size_t max_chunk_bytes = std::size_t{256} << 20U;

// The UTF-8 text between two `---` lines. Input that starts with `{` is one chunk.
struct Chunk {
  std::string text;
  Position start;
  bool may_be_json = false;
  // When the stream itself is invalid at `start`, a chunk has problems and no text.
  Problems problems;
};
using Chunks = std::vector<Chunk>;

// Whether Helm's `# Source:` comment gives the file name of the following document. That document's lines
// then count from the comment.
enum class HelmSources : std::uint8_t { ignore, follow };

class Splitter {
 public:
  explicit Splitter(std::string file_name, HelmSources helm = HelmSources::ignore);

  // Both methods return the chunks that are now complete. The bytes may be cut anywhere.
  Chunks feed(std::string_view bytes);
  Chunks finish();
  // A limit was passed, so further bytes are ignored.
  [[nodiscard]] bool stopped() const { return stage_ == Stage::stopped; }

 private:
  enum class Stage : std::uint8_t { sniffing, lines, json, utf16, stopped };

  void sniff();
  void take_lines(Chunks& chunks);
  void take_line(std::string_view line, Chunks& chunks);
  void close_chunk(Chunks& chunks);
  void refuse(std::string message, std::string fix, Chunks& chunks) const;

  std::string file_name_;
  HelmSources helm_;
  Stage stage_ = Stage::sniffing;
  std::string unread_;
  std::size_t searched_ = 0;
  int line_ = 1;
  Chunk open_;
};

Chunks split_chunks(std::string_view bytes, const std::string& file_name,
                    HelmSources helm = HelmSources::ignore);

Documents parse_chunk(const Chunk& chunk);
Documents parse_chunk(const Chunk& chunk, ValueCount& count);

}  // namespace queuegate
