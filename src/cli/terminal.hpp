#pragma once

#include <string_view>

#include "queuegate/base/diagnostics/finding.hpp"

namespace queuegate::cli {

// Neither function adds a newline.
void print_out(std::string_view text);
void print_error(std::string_view text);

// Prints the problems on stderr.
void print_problems(const Problems& problems);

// If there are problems, prints them and throws Failure with this summary.
void fail_on(const Problems& problems, const std::string& summary);

// Whether standard output is a terminal that shows colour, and NO_COLOR is not set.
bool use_colour();

}  // namespace queuegate::cli
