#include "ui/earlier_workloads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "queuegate/workload/line_request.hpp"
#include "queuegate/workload/pod_request.hpp"
#include "queuegate/workload/stamps.hpp"

namespace queuegate::cli {
namespace {

Money charged_money(JsonView text) { return Money::parse_signed(text.text()).value_or(Money()); }

std::string limit_key(JsonView charge) {
  return Value::array({charge["scope"], charge["resource"], charge["waits"]}).dump();
}

// The limit of a rule is in several statuses, which may differ in age. The largest figure is the careful one.
Quantity used_of(JsonView charge, JsonView statuses) {
  Quantity used;
  for (const JsonView status : statuses.items()) {
    for (const JsonView limit : status["limits"].items()) {
      if (limit["scope"] == charge["scope"] && limit["resource"] == charge["resource"] &&
          (limit["whenExceeded"].text() == "wait") == charge["waits"].is_true()) {
        used = std::max(used, quantity_in(limit["used"]));
      }
    }
  }
  return used;
}

// The window with the least left. An account that the namespace has not used yet shows as "*".
JsonView tightest_window(JsonView charge, JsonView statuses) {
  for (const std::string_view subject : {charge["subject"].text(), std::string_view("*")}) {
    JsonView tightest;
    for (const JsonView status : statuses.items()) {
      for (const JsonView window : status["budgets"].items()) {
        if (window["name"] == charge["name"] && window["subject"].text() == subject &&
            (!tightest.exists() || charged_money(window["left"]) < charged_money(tightest["left"]))) {
          tightest = window;
        }
      }
    }
    if (tightest.exists()) {
      return tightest;
    }
  }
  return {};
}

Finding objection(JsonView charge, Code refusal, const std::string& message) {
  return charge["waits"].is_true()
             ? Finding{.code = Code::held, .severity = Severity::warning, .message = message}
             : Finding{.code = refusal, .message = message};
}

}  // namespace

bool EarlierWorkloads::has(const std::string& ns, JsonView object) const {
  return objects_.contains({ns, object["metadata"]["name"].str(), object["kind"].str()});
}

Strings EarlierWorkloads::take_dependencies(const std::string& ns, Value& object) const {
  Strings taken;
  for (const std::string_view key : {line_annotation::after, line_annotation::after_any}) {
    Strings names = split(annotation_of(object, key), ',');
    const auto count = std::erase_if(names, [&](const std::string& written) {
      const std::string name(trim(written));
      const auto found = objects_.lower_bound({ns, name, ""});
      const bool is_earlier =
          found != objects_.end() && std::get<0>(*found) == ns && std::get<1>(*found) == name;
      if (is_earlier) {
        add_once(taken, name);
      }
      return is_earlier;
    });
    if (count > 0) {
      set_annotation(object, "", key, join(names, ","));
    }
  }
  return taken;
}

Findings EarlierWorkloads::objections(JsonView charges, JsonView statuses) const {
  Findings findings;
  for (const JsonView charge : charges["limits"].items()) {
    const auto earlier = limits_.find(limit_key(charge));
    const Quantity used = used_of(charge, statuses);
    if (earlier != limits_.end() &&
        used + earlier->second + quantity_in(charge["amount"]) > quantity_in(charge["max"])) {
      const std::string_view resource = charge["resource"].text();
      findings.push_back(objection(
          charge, Code::over_limit,
          fmt::format("{} has {} of {} {} in use, the workloads above take {} more, and this needs {}",
                      charge["scope"].text(), used.str(resource), charge["max"].text(), resource,
                      earlier->second.str(resource), charge["amount"].text())));
    }
  }
  for (const JsonView charge : charges["budgets"].items()) {
    const auto earlier = budgets_.find(charge["scope"].str());
    const JsonView window = tightest_window(charge, statuses);
    const Money cost = charged_money(charge["cost"]);
    if (earlier != budgets_.end() && window.exists() &&
        earlier->second + cost > charged_money(window["left"])) {
      findings.push_back(
          objection(charge, Code::over_budget,
                    fmt::format("{} has {}{} left, the workloads above may cost {}, and this may cost {}",
                                charge["scope"].text(), charged_money(window["left"]).brief(Rounding::down),
                                window["unit"].exists() ? " " + window["unit"].str() : "",
                                earlier->second.brief(Rounding::up), cost.brief(Rounding::up))));
    }
  }
  return findings;
}

// A held workload counts only against what refuses.
void EarlierWorkloads::add(const std::string& ns, JsonView object, JsonView charges, bool is_held) {
  if (const std::string name = object["metadata"]["name"].str(); !name.empty()) {
    objects_.emplace(ns, name, object["kind"].str());
  }
  for (const JsonView charge : charges["limits"].items()) {
    if (!is_held || !charge["waits"].is_true()) {
      Quantity& sum = limits_[limit_key(charge)];
      sum = sum + quantity_in(charge["amount"]);
    }
  }
  for (const JsonView charge : charges["budgets"].items()) {
    if (!is_held || !charge["waits"].is_true()) {
      Money& sum = budgets_[charge["scope"].str()];
      sum = sum + charged_money(charge["cost"]);
    }
  }
}

}  // namespace queuegate::cli
