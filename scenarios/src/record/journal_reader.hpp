#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "dagwright/formats/place.hpp"
#include "dagwright/rules/journal.hpp"

namespace dagwright::scenarios::recording {

namespace journal = rules::journal;

/// Gives `take` each whole entry in turn, and appends each text to `texts` first. A process that was killed
/// may have left half of one at the end. Throws `InputError` about `program`.
void read_journal(const std::string& path, const formats::Place& program, std::vector<std::string>& texts,
                  const std::function<void(const journal::Header&, const journal::Part&)>& take);

}  // namespace dagwright::scenarios::recording
