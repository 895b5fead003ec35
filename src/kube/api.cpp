#include "queuegate/kube/api.hpp"

#include <fmt/format.h>

#include <cctype>

#include "queuegate/kube/json_splitter.hpp"

namespace queuegate::kube {
namespace {

// The page's metadata, or the failure.
Response read_page(Client& client, const Request& request, const ApiResource& api,
                   const std::function<void(Value)>& each, Value& metadata) {
  JsonSplitter splitter(2);
  const auto take_item = [&](std::string_view text) {
    auto object = parse_json(text, ManagedFields::drop);
    if (object) {
      object->put("apiVersion", api.api_version());
      object->put("kind", api.kind);
      each(std::move(*object));
    }
    return object.has_value();
  };
  bool readable = true;
  Response response = client.stream(
      request, {.data = [&](std::string_view bytes) { return readable = splitter.feed(bytes, take_item); }});
  if (readable && !response.ok()) {
    return response;
  }
  metadata = parse_json(splitter.envelope()).value_or(Value{}).take("/metadata");
  if (!readable || !metadata.node().is_object()) {
    return {.fault = Fault::broken, .fault_text = fmt::format("the list of {} cannot be read", api.resource)};
  }
  return response;
}

}  // namespace

std::string url_escape(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (std::isalnum(byte) != 0 || letter == '-' || letter == '.' || letter == '_' || letter == '~') {
      escaped += letter;
    } else {
      escaped += fmt::format("%{:02X}", byte);
    }
  }
  return escaped;
}

std::string path_of(const ApiResource& api, std::string_view ns, std::string_view name) {
  std::string path = fmt::format("/{}/{}", api.group.empty() ? "api" : "apis", api.api_version());
  if (!ns.empty()) {
    path += "/namespaces/" + url_escape(ns);
  }
  path += "/" + api.resource;
  if (!name.empty()) {
    path += "/" + url_escape(name);
  }
  return path;
}

std::string Collection::path_with(std::string_view parameter) const {
  std::string path = fmt::format("{}?{}", path_of(api, ns), parameter);
  if (!label_selector.empty()) {
    path += "&labelSelector=" + url_escape(label_selector);
  }
  if (!field_selector.empty()) {
    path += "&fieldSelector=" + url_escape(field_selector);
  }
  return path;
}

Listed list(Client& client, const Collection& collection, const std::function<void(Value object)>& each,
            const std::stop_token& stop) {
  const std::string first_page = collection.path_with("limit=500");
  Request request{.path = first_page, .timeout = collection.list_timeout, .stop = stop};
  for (;;) {
    Value metadata;
    Response response = read_page(client, request, collection.api, each, metadata);
    if (!response.ok()) {
      return {.failure = std::move(response)};
    }
    if (metadata["continue"].text().empty()) {
      return {.resource_version = metadata["resourceVersion"].str()};
    }
    request.path = first_page + "&continue=" + url_escape(metadata["continue"].text());
  }
}

}  // namespace queuegate::kube
