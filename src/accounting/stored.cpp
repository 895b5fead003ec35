#include "queuegate/accounting/stored.hpp"

#include <zstd.h>

#include <memory>
#include <numeric>
#include <ranges>

#include "queuegate/base/runtime/recent_values.hpp"
#include "queuegate/base/text/base64.hpp"
#include "queuegate/ledger/spend/checkpoint.hpp"
#include "queuegate/workload/pod_request.hpp"
#include "ticks.hpp"

namespace queuegate::accounting {
namespace {

constexpr std::int64_t usage_version = 1;
constexpr std::string_view packed_key = "usage.json.zst";
// The open runs are packed in parts, so that few are in memory as JSON at one time.
constexpr std::string_view open_runs_prefix = "open-";
constexpr std::size_t open_runs_per_part = 200;
// Most of a packed part is uids, which a higher zstd level would not shrink.
constexpr int open_runs_level = 1;
constexpr std::size_t largest_unpacked = std::size_t{64} * 1024 * 1024;

// Compresses a JSON text, and gives base64.
std::string pack(const std::string& text, int level = ZSTD_CLEVEL_DEFAULT) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, level);
  std::string bytes(ZSTD_compressBound(text.size()), '\0');
  bytes.resize(ZSTD_compress2(context.get(), bytes.data(), bytes.size(), text.data(), text.size()));
  return encode_base64(bytes);
}

std::size_t decoded_size(std::string_view base64) { return base64.size() / 4 * 3; }

Value unpack(std::string_view packed) {
  const std::string bytes = decode_base64(packed).value_or("");
  // Both of zstd's error values are larger than the limit.
  const auto size = ZSTD_getFrameContentSize(bytes.data(), bytes.size());
  std::string text(size <= largest_unpacked ? size : 0, '\0');
  const bool is_whole = ZSTD_decompress(text.data(), text.size(), bytes.data(), bytes.size()) == size;
  std::optional<Value> json = is_whole ? parse_json(text) : std::nullopt;
  if (!json || !json->view().is_object()) {
    throw Failure("it does not hold compressed JSON");
  }
  return std::move(*json);
}

// Calls read(), and turns its Failure into a sentence about the object.
template <typename Read>
auto read_object(std::string_view what, Read read) {
  try {
    return read();
  } catch (const Failure& failure) {
    throw Failure(fmt::format("{} cannot be read: {}", printable(what), failure.what()));
  }
}

void require_version(JsonView version) {
  const auto number = parse_integer(version.scalar());
  if (number != usage_version) {
    throw Failure(number > usage_version ? "it is from a newer queuegate" : "it has no version");
  }
}

template <typename Read>
auto read_config_map(JsonView config_map, Read read) {
  return read_object("the ConfigMap " + config_map["metadata"]["name"].str(), [&] {
    require_version(config_map["data"]["version"]);
    return read(unpack(config_map["binaryData"][packed_key].text()));
  });
}

Value usage_config_map(const std::string& name, const Value& labels, const std::string& packed) {
  return Value::object({{"apiVersion", "v1"},
                        {"kind", "ConfigMap"},
                        {"metadata", Value::object({{"name", name}, {"labels", labels}})},
                        {"data", Value::object({{"version", std::to_string(usage_version)}})},
                        {"binaryData", Value::object({{packed_key, packed}})}});
}

template <typename Parsed>
Parsed must_be_time(const std::optional<Parsed>& parsed) {
  return parsed ? *parsed : throw Failure("a time cannot be read");
}

Value open_run_json(const OpenRun& open) {
  Value budgets = Value::array();
  const RunSize& size = *open.size();
  for (const auto& [budget, subject, rate] : size.budgets) {
    budgets.push(Value::array({budget, subject, ticks_text(rate.ticks())}));
  }
  Value json = to_json(open.run());
  json.put("size", Value::object({{"resources", resources_to_json(size.resources)},
                                  {"rate", ticks_text(size.rate.ticks())},
                                  {"budgets", budgets}}));
  return json;
}

OpenRun open_run_in(JsonView json, RecentValues<RunSizePtr>& sizes) {
  const JsonView stored = json["size"];
  RunSize size{.resources = read_resources(stored["resources"]),
               .rate = Rate::from_ticks(ticks_in(stored["rate"].text()))};
  for (const JsonView each : stored["budgets"].items()) {
    size.budgets.push_back(
        {each.item(0).str(), each.item(1).str(), Rate::from_ticks(ticks_in(each.item(2).text()))});
  }
  return {run_from_json(json), sizes.share(std::make_shared<const RunSize>(std::move(size)))};
}

Value recent_json(const RecentUsage& recent, std::size_t latest_runs, bool is_whole) {
  // A run that is left out has been counted up to now, and the next leader must not count it again.
  const Time known_since = is_whole ? recent.known_since : recent.time;
  Value ends = Value::object();
  for (const auto& [uid, end] : recent.ends) {
    if (is_whole || end.time >= known_since) {
      ends.put(uid, format_time(end.time));
    }
  }
  Value latest = Value::array();
  for (const Run& run : recent.latest | std::views::drop(recent.latest.size() - latest_runs)) {
    latest.push(to_json(run));
  }
  Value json = Value::object({{"time", format_time(recent.time)},
                              {"timeZone", recent.time_zone},
                              {"firstOpenDay", format_date(recent.first_open_day)},
                              {"knownSince", format_time(known_since)}});
  json.put("days", to_json(recent.days));
  json.put("ends", std::move(ends));
  json.put("latest", std::move(latest));
  return json;
}

// Stops once the parts are too large to be stored. Each run is written as text before the next is made,
// because a JSON tree takes several times the memory of its text.
Strings pack_open_runs(const RecentUsage& recent) {
  Strings parts;
  std::size_t size = 0;
  for (auto next = recent.open.begin(); next != recent.open.end() && size <= largest_usage_object;) {
    std::string text = R"({"open":[)";
    for (std::size_t runs = 0; next != recent.open.end() && runs < open_runs_per_part; ++next, ++runs) {
      append_json(open_run_json(next->second), text.append(runs == 0 ? "" : ","));
    }
    size += decoded_size(parts.emplace_back(pack(text.append("]}"), open_runs_level)));
  }
  return parts;
}

void read_open_runs(JsonView config_map, RecentUsage& recent) {
  RecentValues<RunSizePtr> sizes;
  for (const auto& [key, packed] : config_map["binaryData"].members()) {
    const Value part = key.starts_with(open_runs_prefix) ? unpack(packed.text()) : Value();
    for (const JsonView each : part["open"].items()) {
      add_open_run(recent.open, open_run_in(each, sizes));
    }
  }
}

RecentUsage recent_in(const Value& json) {
  RecentUsage recent{.time = must_be_time(parse_time(json["time"].text())),
                     .time_zone = json["timeZone"].str(),
                     .days = tables_from_json(json["days"]),
                     .first_open_day = must_be_time(parse_date(json["firstOpenDay"].text())),
                     .known_since = must_be_time(parse_time(json["knownSince"].text()))};
  for (const auto& [uid, end] : json["ends"].members()) {
    recent.ends.emplace(uid, KnownEnd{.time = must_be_time(parse_time(end.text()))});
  }
  std::ranges::transform(json["latest"].items(), std::back_inserter(recent.latest), run_from_json);
  return recent;
}

}  // namespace

std::size_t shard_of_namespace(std::string_view ns) {
  static_assert(usage_shards == checkpoint_shards);
  return shard_of(ns);
}

ApiResource config_map_resource() { return {.version = "v1", .kind = "ConfigMap", .resource = "configmaps"}; }

std::string archive_selector(std::size_t shard) {
  return fmt::format("queuegate.io/state=usage-archive,queuegate.io/shard={}", shard);
}

std::string month_set(Date from, Date until) {
  Strings months;
  for (Date month = first_of_month(from); month < until; month = first_of_month(month, 1)) {
    months.push_back(format_month(month));
  }
  return "(" + join(months, ",") + ")";
}

std::string recent_usage_name(std::size_t shard) { return fmt::format("queuegate-usage-{}", shard); }

Value write_recent_usage(std::size_t shard, const RecentUsage& recent) {
  Strings open = pack_open_runs(recent);
  const auto is_too_large = [&open](const std::string& main_part) {
    return std::accumulate(open.begin(), open.end(), decoded_size(main_part),
                           [](std::size_t sum, const std::string& part) {
                             return sum + decoded_size(part);
                           }) > largest_usage_object;
  };
  std::size_t latest_runs = recent.latest.size();
  const bool has_all_open = open.size() * open_runs_per_part >= recent.open.size();
  std::string main_part = pack(recent_json(recent, latest_runs, has_all_open).dump());
  while (is_too_large(main_part) && latest_runs > 0) {
    latest_runs /= 4;
    main_part = pack(recent_json(recent, latest_runs, has_all_open).dump());
  }
  if (is_too_large(main_part)) {
    main_part = pack(recent_json(recent, 0, false).dump());
    while (is_too_large(main_part) && !open.empty()) {
      open.pop_back();
    }
  }
  Value config_map =
      usage_config_map(recent_usage_name(shard), Value::object({{"queuegate.io/state", "usage"}}), main_part);
  for (std::size_t part = 0; part < open.size(); ++part) {
    config_map.set(fmt::format("/binaryData/{}{}.json.zst", open_runs_prefix, part),
                   std::exchange(open[part], {}));
  }
  return config_map;
}

RecentUsage read_recent_usage(JsonView config_map) {
  return read_config_map(config_map, [config_map](const Value& json) {
    RecentUsage recent = recent_in(json);
    read_open_runs(config_map, recent);
    return recent;
  });
}

std::size_t stored_size(JsonView config_map) {
  std::size_t size = 0;
  for (const Member& part : config_map["binaryData"].members()) {
    size += decoded_size(part.value.text());
  }
  return size;
}

std::string archive_name(std::size_t shard, Period period) {
  return recent_usage_name(shard) + "-" + period.str();
}

Value write_archive(std::size_t shard, Period period, const UsageTable& table) {
  const Value labels = Value::object({{"queuegate.io/state", "usage-archive"},
                                      {"queuegate.io/shard", std::to_string(shard)},
                                      {"queuegate.io/month", format_month(period.start)},
                                      {"queuegate.io/period", period.is_month() ? "month" : "day"}});
  return usage_config_map(archive_name(shard, period), labels, pack_tables({{period, table}}));
}

std::optional<Period> archive_period(std::size_t shard, JsonView config_map) {
  const std::string prefix = recent_usage_name(shard) + "-";
  const std::string_view name = config_map["metadata"]["name"].text();
  return name.starts_with(prefix) ? Period::parse(name.substr(prefix.size())) : std::nullopt;
}

UsageTable read_archive(JsonView config_map) {
  return read_config_map(config_map, [](const Value& json) {
    UsageTables tables = tables_from_json(json);
    return tables.size() == 1 ? std::move(tables.begin()->second) : throw Failure("it is not of one period");
  });
}

ApiResource usage_copy_resource() {
  return {.group = "queuegate.io", .version = "v1", .kind = "NamespaceUsage", .resource = "namespaceusages"};
}

std::string pack_tables(const UsageTables& tables) {
  return tables.empty() ? "" : pack(to_json(tables).dump());
}

Value write_copy(const UsageCopy& copy) {
  return Value::object({{"apiVersion", usage_copy_resource().api_version()},
                        {"kind", usage_copy_resource().kind},
                        {"metadata", Value::object({{"name", usage_copy_name}, {"namespace", copy.ns}})},
                        {"status", Value::object({{"version", usage_version},
                                                  {"source", copy.source},
                                                  {"asOf", format_time(copy.time)},
                                                  {"timeZone", copy.time_zone},
                                                  {"from", format_date(copy.from)},
                                                  {"archived", copy.archived},
                                                  {"recent", copy.recent}})}});
}

UsageCopy read_copy(JsonView object) {
  const std::string ns = object["metadata"]["namespace"].str();
  return read_object("the NamespaceUsage of " + ns, [&] {
    const JsonView status = object["status"];
    require_version(status["version"]);
    return UsageCopy{.ns = ns,
                     .source = status["source"].str(),
                     .time = must_be_time(parse_time(status["asOf"].text())),
                     .time_zone = status["timeZone"].str(),
                     .from = must_be_time(parse_date(status["from"].text())),
                     .archived = status["archived"].str(),
                     .recent = status["recent"].str()};
  });
}

UsageTables tables_of(const UsageCopy& copy) {
  return read_object("the NamespaceUsage of " + copy.ns, [&copy] {
    UsageTables tables;
    for (const std::string* packed : {&copy.archived, &copy.recent}) {
      tables.merge(packed->empty() ? UsageTables() : tables_from_json(unpack(*packed)));
    }
    return tables;
  });
}

}  // namespace queuegate::accounting
