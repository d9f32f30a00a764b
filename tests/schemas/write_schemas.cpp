#include <iostream>

#include "dagwright/formats/files.hpp"
#include "schemas.hpp"

int main(int count, char** words) {
  using namespace dagwright::schemas;
  if (count != 2) {
    std::cerr << "usage: write_schemas FOLDER\n";
    return 2;
  }
  for (const auto& [kind, schema] :
       {std::pair("scenario", scenario_schema()), {"policy", policy_schema()}, {"model", model_schema()}})
    dagwright::formats::write_file(std::string(words[1]) + "/" + kind + ".schema.json",
                                   schema.dump(2) + "\n");
}
