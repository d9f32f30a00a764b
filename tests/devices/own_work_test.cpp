// Users' own kernels and libraries, and the cache of compiled kernels on disk.

#include <dlfcn.h>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cstdlib>

#include "devices/on_each_device.hpp"

namespace dagwright::test {
namespace {

using studies::Outcome;
using testing::HasSubstr;

class OwnWork : public OnEachDevice {
 protected:
  static Outcome outcome_of(const scenarios::Scenario& scenario) {
    return studies::run_scenario(scenario, {{.device = GetParam()}}).outcome;
  }

  /// Through the vendor's own library, as a program would.
  static void copy_on(void* stream, void* to, const void* from, std::size_t bytes) {
    const bool is_cuda = GetParam() != "opencl";
    void* const cuda = dlopen("libcuda.so.1", RTLD_NOW);
    // On NVIDIA's platform, HIP's streams are CUDA's.
    void* const call = !is_cuda          ? dlsym(dlopen("libOpenCL.so.1", RTLD_NOW), "clEnqueueSVMMemcpy")
                       : cuda != nullptr ? dlsym(cuda, "cuMemcpyAsync")
                                         : dlsym(dlopen("libamdhip64.so", RTLD_NOW), "hipMemcpyDtoDAsync");
    using Cuda = int(void*, const void*, std::size_t, void*);
    using Opencl = int(void*, unsigned, void*, const void*, std::size_t, unsigned, void*, void*);
    EXPECT_EQ(is_cuda ? reinterpret_cast<Cuda*>(call)(to, from, bytes, stream)
                      : reinterpret_cast<Opencl*>(call)(stream, 0, to, from, bytes, 0, nullptr, nullptr),
              0);
  }

  static KernelDefinition adding(int amount) {
    return {.name = "add",
            .cuda_source = fmt::format("__global__ void add(int* x) {{ *x += {}; }}", amount),
            .opencl_source = fmt::format("__kernel void add(__global int* x) {{ *x += {}; }}", amount)};
  }

  static int sum_of_a_new_machine(int amount) {
    int sum = 0;
    open({.device = GetParam()}).run([&](Runtime& runtime) {
      const Buffer x = runtime.make_buffer(sizeof sum, &sum);
      runtime.make_queue().submit(
          CommandGroup::launch(runtime.make_kernel(adding(amount)), {}).argument(read_write(x)));
    });
    return sum;
  }
};

TEST_P(OwnWork, TheExampleKernelsRunAndTheirCheckCanFail) {
  const std::string file = source_dir() / "examples/own-kernel/saxpy.yaml";
  EXPECT_EQ(play_on({.device = GetParam()}, scenarios::load_scenario(file)).checksum,
            play_on({}, scenarios::load_scenario(file)).checksum);
  std::string text = formats::read_file(file, 1 << 20);
  text.replace(text.find("repeat: steps"), 13, "repeat: steps - 1");
  EXPECT_EQ(outcome_of(scenarios::parse_scenario({file, text})), Outcome::wrong_data);
}

TEST_P(OwnWork, ParametersHaveTheirTypesAndWhatIsWrittenStaysOutOfTheChecksum) {
  EXPECT_EQ(outcome_of(scenarios::parse_scenario({"test.yaml", R"(
params: {alpha: 0.5}
buffers: {out: {size: 8, count: 2}, copied: 8}
memory: {verdict: 8}
kernels:
  k:
    source:
      - "__global__ void k(int* v, int* out, int i, long l, float f, double d, float a) { *out = 7; if (l != -5000000000 * i || f != -1.5f || d != 0.1 || a != 2) *v = 1; }"
      - "__kernel void k(__global int* v, __global int* out, int i, long l, float f, double d, float a) { *out = 7; if (l != -5000000000 * i || f != -1.5f || d != 0.1 || a != 2) *v = 1; }"
    block: 1
    params: [verdict, out(i), i, {long: -5000000000 * i}, -1.5, {double: 0.1}, alpha]
threads:
  main:
    - {repeat: 2, index: i, do: [{kernel: k, read: [verdict]}]}
    - {copy: out(1), to: copied}
    - {kernel: ours, read: [copied, out(0)]}
    - {host_task: ours, read_write: [copied]})"},
                                                 {{"alpha", "2"}})),
            Outcome::completed);
}

TEST_P(OwnWork, ACallbackAddsWorkToTheStreamInOrder) {
  constexpr int rounds = 300;
  open({.device = GetParam()}).run([](Runtime& runtime) {
    const Queue queue = runtime.make_queue();
    const Kernel add = runtime.make_kernel(adding(1));
    const Kernel copy =
        runtime.make_kernel({.name = "copy", .on_stream = [](void* stream, const Arguments& arguments) {
                               copy_on(stream, arguments.get<void*>(1), arguments.get<void*>(0), sizeof(int));
                             }});
    const std::array sides{runtime.make_buffer(sizeof(int)), runtime.make_buffer(sizeof(int))};
    for (int round = 0; round < rounds; ++round) {
      queue.submit(CommandGroup::launch(add, {}).argument(read_write(sides.at(round % 2))));
      queue.submit(CommandGroup::launch(copy, {})
                       .argument(read(sides.at(round % 2)))
                       .argument(write(sides.at(1 - round % 2))));
    }
    EXPECT_EQ(*sides[0].acquire().data<int>(), +rounds);

    queue.submit(CommandGroup::launch(
        runtime.make_kernel(
            {.name = "k", .on_stream = [](void*, const Arguments&) { throw std::runtime_error("no luck"); }}),
        {}));
    EXPECT_THAT([&] { queue.wait(); },
                testing::ThrowsMessage<DeviceError>(HasSubstr("kernel k threw: no luck")));
  });
}

TEST_P(OwnWork, TheCacheOnDiskIsReusedKeptApartBySourceAndRebuiltIfDamaged) {
  namespace fs = std::filesystem;
  const TemporaryFolder folder;
  setenv("DAGWRIGHT_CACHE", folder.path().c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  EXPECT_EQ(sum_of_a_new_machine(3), 3);
  const fs::path entry = fs::directory_iterator(folder.path())->path();
  const fs::file_time_type long_ago = fs::last_write_time(entry) - std::chrono::hours(1);
  fs::last_write_time(entry, long_ago);
  EXPECT_EQ(sum_of_a_new_machine(3), 3);
  EXPECT_EQ(sum_of_a_new_machine(4), 4);
  EXPECT_EQ(fs::last_write_time(entry), long_ago);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);

  for (const std::uintmax_t kept : {fs::file_size(entry) / 2, std::uintmax_t{0}}) {
    fs::resize_file(entry, kept);
    EXPECT_EQ(sum_of_a_new_machine(3), 3);
    EXPECT_GT(fs::file_size(entry), kept);
  }
  setenv("DAGWRIGHT_CACHE", (entry / "no folder").c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
  EXPECT_EQ(sum_of_a_new_machine(3), 3);
}

INSTANTIATE_TEST_SUITE_P(, OwnWork, compiling_devices(), device_name);

TEST(OwnKernels, ThatAreWrongNameThePlaceAndTheCause) {
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {"grid: 4", "grid needs source"},
           {"source: missing.cu", "there is no source file missing.cu"},
           {"source: '{}', args: 2", "takes params, not args"},
           {"source: ['{}', '{}']", "second OpenCL source"},
           {"source: '{}', block: [1, 1, 1, 1]", "one, two or three"},
           {"source: '{}', params: [{int: 0.5}]", "not a whole number"},
           {"source: '{}', params: [{flaot: 1}]", "float"},
           {"source: '{}', params: [nowhere]", "nowhere"}}) {
    const std::string text = fmt::format("threads: {{main: [{{kernel: k}}]}}\nkernels: {{k: {{{}}}}}", keys);
    EXPECT_THAT(input_error_of([&] { scenario_of(text); }),
                testing::AllOf(HasSubstr("test.yaml:2:"), HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace dagwright::test
