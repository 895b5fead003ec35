#include "queuegate/server/metrics/exposition.hpp"

#include <fmt/format.h>

#include <array>

namespace queuegate::server {

std::string metric_labels(std::initializer_list<std::pair<std::string_view, std::string_view>> labels) {
  std::string text;
  for (const auto& [key, value] : labels) {
    text.append(text.empty() ? "" : ",").append(key).append("=\"");
    for (const char letter : value) {
      if (letter == '\n' || letter == '"' || letter == '\\') {
        text += '\\';
      }
      text += letter == '\n' ? 'n' : letter;
    }
    text += '"';
  }
  return text;
}

void Exposition::family(std::string_view name, MetricType type, std::string_view help) {
  constexpr std::array<std::string_view, 3> type_names{"counter", "gauge", "histogram"};
  family_ = fmt::format("queuegate_{}", name);
  text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", family_, help,
                       type_names.at(static_cast<std::size_t>(type)));
}

void Exposition::sample(std::string_view labels, double value, std::string_view suffix) {
  text_ += labels.empty() ? fmt::format("{}{} {}\n", family_, suffix, value)
                          : fmt::format("{}{}{{{}}} {}\n", family_, suffix, labels, value);
}

void Exposition::gauge(std::string_view name, std::string_view help, double value) {
  family(name, MetricType::gauge, help);
  sample({}, value);
}

}  // namespace queuegate::server
