#pragma once

#include <gtest/gtest.h>

#include <string>

#include "dagwright/seams/driver.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {

/// Skips, and says why, where the device is missing.
class OnEachDevice : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    if (const std::string reason = why_missing(GetParam()); !reason.empty()) GTEST_SKIP() << reason;
  }

  static bool reaches_pinned() {
    bool reaches = false;
    open({.device = GetParam()}).run([&](Runtime& runtime) {
      reaches = runtime.world().driver.traits().reaches_pinned;
    });
    return reaches;
  }
};

inline auto executing_devices() { return testing::Values("sim", "host", "opencl", "cuda", "hip"); }
inline auto compiling_devices() { return testing::Values("opencl", "cuda", "hip"); }
inline std::string device_name(const testing::TestParamInfo<std::string>& test) { return test.param; }

}  // namespace dagwright::test
