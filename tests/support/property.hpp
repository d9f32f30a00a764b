#pragma once

#include <functional>

namespace dagwright::test {

/// How many times larger than in CI the random and long tests are to be.
int test_scale();

/// Has RapidCheck try the property `count` times from a fixed seed, and adds a test failure with the shrunken
/// case if it fails. `DAGWRIGHT_TEST_SEED` picks other cases, and `DAGWRIGHT_TEST_SCALE` multiplies the
/// count.
void check_property(int count, const std::function<void()>& property);

}  // namespace dagwright::test
