#pragma once

#include <string>

#include "queuegate/base/text/text.hpp"

namespace queuegate::cli {

// The completions of the last word, in the form that kubectl expects from its plugins. Each completion is on
// a line of its own. The last line is ":0" if the shell should offer files instead, and otherwise ":4".
std::string completions(Strings words);

}  // namespace queuegate::cli
