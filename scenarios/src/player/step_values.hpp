#pragma once

#include <cstddef>
#include <cstdint>

#include "dagwright/scenarios/scenario.hpp"

namespace dagwright::scenarios {

// What a step comes to in one round of its loops, and the faults that show only then. Each throws
// `InputError`.

std::int64_t rounds_of(const Step& loop, Indexes indexes);

/// Of a copy or fill. A null end is `host`, or the source that a fill lacks.
std::size_t bytes_of(const Step& step, Indexes indexes, const StorageObject* from, const StorageObject* to);

[[noreturn]] void refuse_disposed(const Scenario& scenario, const StorageObject& object,
                                  const formats::Place& place);
[[noreturn]] void refuse_release(const Step& release, const StorageObject& object);
[[noreturn]] void refuse_unreleased(const Step& acquire, const StorageObject& object);

}  // namespace dagwright::scenarios
