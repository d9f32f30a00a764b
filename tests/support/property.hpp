#pragma once

#include <functional>

namespace dagwright::test {

/// Has RapidCheck try the property `count` times from a fixed seed, and adds a test failure with the shrunken
/// case if it fails. `DAGWRIGHT_TEST_SEED` picks other cases, and `DAGWRIGHT_TEST_SCALE` multiplies the
/// count.
void check_property(int count, const std::function<void()>& property);

}  // namespace dagwright::test
