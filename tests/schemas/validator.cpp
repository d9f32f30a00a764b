#include "validator.hpp"

#include <yaml.h>

#include <map>
#include <sstream>
#include <valijson/adapters/jsoncpp_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using nlohmann::json;
using valijson::adapters::JsonCppAdapter;

/// Valijson's adapter for nlohmann::json does not compile with GCC 16's library.
Json::Value for_valijson(const nlohmann::json& given) {
  Json::Value value;
  std::istringstream(given.dump()) >> value;
  return value;
}

std::string text_of(const yaml_node_t& scalar) {
  return {reinterpret_cast<const char*>(scalar.data.scalar.value), scalar.data.scalar.length};
}

json json_of(yaml_document_t& document, int index) {
  const yaml_node_t& node = *yaml_document_get_node(&document, index);
  if (node.type == YAML_SCALAR_NODE) {
    std::string text = text_of(node);
    if (node.data.scalar.style != YAML_PLAIN_SCALAR_STYLE) return text;
    return text.empty() ? json() : json::accept(text) ? json::parse(text) : json(text);
  }
  json value = node.type == YAML_SEQUENCE_NODE ? json::array() : json::object();
  if (node.type == YAML_SEQUENCE_NODE) {
    for (const int item : std::span(node.data.sequence.items.start, node.data.sequence.items.top))
      value.push_back(json_of(document, item));
  } else {
    for (const yaml_node_pair_t& pair : std::span(node.data.mapping.pairs.start, node.data.mapping.pairs.top))
      value[text_of(*yaml_document_get_node(&document, pair.key))] = json_of(document, pair.value);
  }
  return value;
}

json json_of(const std::string& yaml) {
  yaml_parser_t parser;
  yaml_parser_initialize(&parser);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(yaml.data()), yaml.size());
  yaml_document_t document;
  const bool loaded = yaml_parser_load(&parser, &document) != 0;
  yaml_parser_delete(&parser);
  if (!loaded) throw Error("this is not YAML: " + yaml);
  json value = json_of(document, 1);
  yaml_document_delete(&document);
  return value;
}

}  // namespace

json stored_schema(const std::string& kind) {
  return json::parse(formats::read_file(source_dir() / "schemas" / (kind + ".schema.json"), SIZE_MAX));
}

bool is_valid(const std::string& kind, const std::string& yaml) {
  static std::map<std::string, valijson::Schema> schemas;
  const auto [schema, is_new] = schemas.try_emplace(kind);
  if (is_new)
    valijson::SchemaParser().populateSchema(JsonCppAdapter(for_valijson(stored_schema(kind))),
                                            schema->second);
  return valijson::Validator().validate(schema->second, JsonCppAdapter(for_valijson(json_of(yaml))), nullptr);
}

}  // namespace dagwright::test
