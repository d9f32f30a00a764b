#include "dagwright/formats/lines.hpp"

#include <algorithm>

namespace dagwright::formats {

void for_each_line(std::string_view text, const Place& file,
                   const std::function<void(std::string_view line, const Place& start)>& visit) {
  Place start{file.source, 1, 1};
  for (std::string_view rest = text; !rest.empty(); ++start.line) {
    const auto* const end =
        std::ranges::find_if(rest, [](char byte) { return byte == '\r' || byte == '\n'; });
    std::string_view line(rest.begin(), end);
    rest.remove_prefix(line.size());
    if (!rest.empty()) rest.remove_prefix(rest.starts_with("\r\n") ? 2 : 1);
    // Files that are joined with cat keep their byte-order marks.
    if (constexpr std::string_view mark = "\ufeff"; line.starts_with(mark)) line.remove_prefix(mark.size());
    if (line.find_first_not_of(" \t") != std::string_view::npos) visit(line, start);
  }
}

}  // namespace dagwright::formats
