#include "import_target.hpp"

void dagwright::fuzz::try_input(std::string_view input) {
  if (input.starts_with("SQLite format 3")) try_import(input);
}
