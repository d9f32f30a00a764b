#pragma once

#include <functional>
#include <string_view>

#include "dagwright/formats/place.hpp"

namespace dagwright::formats {

/// Visits each line of a file's text that is not blank, without its ending (LF, CRLF or CR), and with the
/// place of its start.
void for_each_line(std::string_view text, const Place& file,
                   const std::function<void(std::string_view line, const Place& start)>& visit);

}  // namespace dagwright::formats
