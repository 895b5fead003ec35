#pragma once

#include <string>

#include "queuegate/cli/command.hpp"
#include "queuegate/offline/formats/formats.hpp"

namespace queuegate::cli {

// The output of `check` so far. It is printed only at the end, so that unreadable input leaves no half of it.
class CheckOutput {
 public:
  explicit CheckOutput(const Arguments& arguments);

  void add(const offline::Result& result);
  void add(const Problems& problems);
  void add(CheckOutput more);

  // Throws Failure if there were problems, or no documents in these paths.
  [[nodiscard]] Exit print(const Strings& paths) const;

 private:
  const offline::Format* format_;
  offline::Style style_;
  Strings pieces_;
  // The findings, for a format that has no place for them.
  std::string asides_;
  offline::Tally tally_;
  Problems problems_;
};

}  // namespace queuegate::cli
