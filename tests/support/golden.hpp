#pragma once

#include <catch2/catch_test_macros.hpp>
#include <catch2/interfaces/catch_interfaces_capture.hpp>
#include <cctype>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <string_view>
#include <vector>

// Golden files keep the exact text of the messages that people read. Each test case has one file,
// tests/golden/SUITE/ITS-NAME.txt, with one section for each call of check_golden().
//
// With QUEUEGATE_REWRITE_GOLDEN set, the tests write the files instead of comparing them, and fail, so that
// such a run is never taken for a pass. Read the files' diff, then run the tests again without the variable.
namespace queuegate::test {

inline std::filesystem::path golden_file(std::string_view suite) {
  std::string name;
  for (const unsigned char letter : Catch::getResultCapture().getCurrentTestName()) {
    if (std::isalnum(letter) != 0) {
      name += static_cast<char>(std::tolower(letter));
    } else if (letter == ' ' || letter == '-') {
      name += '-';
    }
  }
  const char* root = std::getenv("QUEUEGATE_SOURCE_DIR");  // NOLINT(concurrency-mt-unsafe)
  return std::filesystem::path(root == nullptr ? "." : root) / "tests/golden" / suite / (name + ".txt");
}

// Empty if the file has no such section.
inline std::string golden_section(const std::filesystem::path& path, std::size_t index) {
  std::vector<std::string> sections;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (sections.empty() || line.starts_with("## ")) {
      sections.emplace_back();
    }
    sections.back() += line + '\n';
  }
  return index < sections.size() ? sections[index] : "";
}

// Compares the text with the next section of the current test case's file.
inline void check_golden(std::string_view suite, const std::string& title, const std::string& text) {
  static std::map<std::filesystem::path, std::size_t> sections_seen;
  const std::filesystem::path path = golden_file(suite);
  const std::size_t index = sections_seen[path]++;
  const std::string section =
      "## " + title + '\n' + text + (text.empty() || text.ends_with('\n') ? "" : "\n");
  if (std::getenv("QUEUEGATE_REWRITE_GOLDEN") == nullptr) {  // NOLINT(concurrency-mt-unsafe)
    INFO(path.string() << " differs. If the new text is right, run with QUEUEGATE_REWRITE_GOLDEN=1.");
    CHECK(section == golden_section(path, index));
    return;
  }
  std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, index == 0 ? std::ios::trunc : std::ios::app) << section;
  if (index == 0) {
    FAIL_CHECK("rewrote " << path.string());
  }
}

}  // namespace queuegate::test
