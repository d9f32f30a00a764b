#include "import_target.hpp"

void dagwright::fuzz::try_input(std::string_view input) { try_import(input); }
