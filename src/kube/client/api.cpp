#include "queuegate/kube/client/api.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "queuegate/kube/client/json_splitter.hpp"

namespace queuegate::kube {
namespace {

// For each page, etcd walks all the remaining keys, so pages of a fixed size make a list quadratic. The page
// size therefore doubles, up to a bound on the memory that the API server needs for a page.
constexpr std::size_t first_page_items = 500;
constexpr std::size_t most_page_items = 16'000;
constexpr std::size_t ample_page_bytes = std::size_t{16} << 20U;

struct Page {
  Value metadata;
  std::size_t bytes = 0;
};

Response read_page(Client& client, const Request& request, const ApiResource& api,
                   const std::function<void(Value)>& each, Page& page) {
  JsonSplitter splitter(2);
  const auto take_item = [&](std::string_view text) {
    page.bytes += text.size();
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
  page.metadata = parse_json(splitter.envelope()).value_or(Value{}).copy_at("/metadata");
  if (!readable || !page.metadata.view().is_object()) {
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
  std::string position;
  for (std::size_t limit = first_page_items;;) {
    const Request request{.path = collection.path_with(fmt::format("limit={}", limit)) + position,
                          .timeout = collection.list_timeout,
                          .stop = stop};
    Page page;
    Response response = read_page(client, request, collection.api, each, page);
    if (!response.ok()) {
      return {.failure = std::move(response)};
    }
    if (page.metadata["continue"].text().empty()) {
      return {.resource_version = page.metadata["resourceVersion"].str()};
    }
    position = "&continue=" + url_escape(page.metadata["continue"].text());
    if (page.bytes < ample_page_bytes) {
      limit = std::min(2 * limit, most_page_items);
    }
  }
}

}  // namespace queuegate::kube
