#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace queuegate::server {

enum class MetricType : std::uint8_t { counter, gauge, histogram };

// Writes `key="value",...`, with the values escaped.
std::string metric_labels(std::initializer_list<std::pair<std::string_view, std::string_view>> labels);

// Prometheus' text format. Every name gets the prefix "queuegate_".
class Exposition {
 public:
  static constexpr std::string_view content_type = "text/plain; version=0.0.4; charset=utf-8";

  // Starts a family. The samples that follow belong to this family.
  void family(std::string_view name, MetricType type, std::string_view help);
  // `suffix` is for a histogram's "_bucket", "_sum" and "_count".
  void sample(std::string_view labels, double value, std::string_view suffix = {});
  // Writes a family that has a single sample.
  void gauge(std::string_view name, std::string_view help, double value);

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string family_;
  std::string text_;
};

}  // namespace queuegate::server
