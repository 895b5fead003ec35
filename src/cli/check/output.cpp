#include "check/output.hpp"

#include <algorithm>

#include "queuegate/manifest/files.hpp"
#include "terminal.hpp"

namespace queuegate::cli {

CheckOutput::CheckOutput(const Arguments& arguments)
    : format_(&offline::format_named(arguments.value("--output"))),
      style_{.colour = use_colour(), .strict = arguments.has("--strict")} {}

void CheckOutput::add(const offline::Result& result) {
  tally_.count(result);
  if (std::string piece = format_->piece(result, style_); !piece.empty()) {
    pieces_.push_back(std::move(piece));
  }
  if (format_->name == "yaml" && !result.remarks.empty()) {
    stderr_text_ += offline::format_named("text").piece(result, {});
  }
}

void CheckOutput::add(const Problems& problems) {
  std::ranges::copy(problems, std::back_inserter(problems_));
}

void CheckOutput::add(CheckOutput more) {
  std::ranges::move(more.pieces_, std::back_inserter(pieces_));
  stderr_text_ += more.stderr_text_;
  tally_ += more.tally_;
  add(more.problems_);
}

Exit CheckOutput::print(const Strings& paths) const {
  fail_on(problems_, "the manifests cannot be read");
  if (tally_.checked + tally_.skipped == 0) {
    Strings names;
    std::ranges::transform(paths, std::back_inserter(names), input_name);
    throw Failure("no documents in " + printable(listing(names, "or")));
  }
  print_out(format_->whole(pieces_, tally_, style_));
  print_error(stderr_text_);
  if (style_.strict && tally_.refused == 0 && (tally_.checked == 0 || tally_.warnings > 0)) {
    print_error(tally_.checked == 0
                    ? "queuegate: --strict: no document is a workload\n"
                    : "queuegate: --strict: " + offline::counted(tally_.warnings, "warning") + "\n");
    return Exit::refused;
  }
  return tally_.refused > 0 ? Exit::refused : Exit::passed;
}

}  // namespace queuegate::cli
