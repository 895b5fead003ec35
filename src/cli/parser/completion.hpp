#pragma once

#include <string>

#include "queuegate/base/text/text.hpp"

namespace queuegate::cli {

// What the last word may become, one a line, then ":0" if the shell should offer files instead, else ":4".
// That is the form in which kubectl asks its plugins.
std::string completions(Strings words);

}  // namespace queuegate::cli
