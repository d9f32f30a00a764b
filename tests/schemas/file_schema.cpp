#include "schemas.hpp"

namespace dagwright::schemas {

// The parsers read every scalar as text, but an editor gives it a type first.
Json file_schema(const std::string& title, const Json& object) {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.update(object);
  schema["definitions"].update(Json::parse(R"({
    "format": {"enum": [1, "1"]},
    "text": {"type": ["string", "number", "boolean"], "minLength": 1},
    "flag": {"type": ["boolean", "string"], "pattern": "^(true|True|TRUE|false|False|FALSE)$"},
    "time": {"type": ["string", "integer"], "minLength": 1, "minimum": 0, "maximum": 0}
  })"));
  return schema;
}

}  // namespace dagwright::schemas
