// No AMD GPU is at hand, but hiprtc compiles for one without it.

#include <gmock/gmock.h>

#include "compiler.hpp"
#include "dagwright/formats/files.hpp"
#include "dagwright/scenarios/data_kernel.hpp"
#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using testing::HasSubstr;

class AmdKernels : public testing::TestWithParam<std::string> {
 protected:
  static hw::gpu::Image compile(const KernelDefinition& kernel) {
    return hw::gpu::compile(kernel, {"--offload-arch=" + GetParam(), "-DDAGWRIGHT_CLOCK_MHZ=1500"});
  }

  static void expect_code_object(const KernelDefinition& kernel) {
    const hw::gpu::Image image = compile(kernel);
    EXPECT_THAT(image.code,
                testing::AllOf(testing::StartsWith("\177ELF"), HasSubstr("amdgcn-amd-amdhsa--" + GetParam()),
                               HasSubstr(image.entry + ".kd"), HasSubstr("dagwright_parameter_sizes")));
  }
};

TEST_P(AmdKernels, OfScenariosCompile) {
  expect_code_object(scenarios::define_data_kernel(0, 1, {}));
  expect_code_object(scenarios::define_data_kernel(1, 40, {false, true, false}));
}

TEST_P(AmdKernels, OfUsersCompileWithMangledNamesAndTemplates) {
  expect_code_object({"saxpy", formats::read_file(source_dir() / "examples/own-kernel/saxpy.cu", 1 << 20)});
  expect_code_object(
      {"set<float>", "template <class T> __global__ void set(T* x, T value) { *x = value; } // no newline"});
}

TEST_P(AmdKernels, ThatAreWrongShowTheCompilersLog) {
  EXPECT_THAT([] { compile({"k", "__global__ void k() { mistake; }"}); },
              testing::ThrowsMessage<DeviceError>(HasSubstr("mistake")));
}

INSTANTIATE_TEST_SUITE_P(, AmdKernels, testing::Values("gfx908", "gfx90a"),
                         [](const auto& test) { return test.param; });

}  // namespace
}  // namespace dagwright::test
