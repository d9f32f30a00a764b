#include <gmock/gmock.h>

#include <array>
#include <numeric>

#include "devices/on_each_device.hpp"

namespace dagwright::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using Numbers = std::array<int, 4>;

KernelDefinition add_kernel() {
  return {
      .name = "add",
      .cuda_source = "__global__ void add(int* x, int amount) { x[threadIdx.x] += amount; }",
      .opencl_source = "__kernel void add(__global int* x, int amount) { x[get_global_id(0)] += amount; }",
      .host = [](const LaunchShape& shape, const Arguments& arguments) {
        for (std::uint32_t i = 0; i < shape.block.x; ++i) arguments.get<int*>(0)[i] += arguments.get<int>(1);
      }};
}

class Api : public OnEachDevice {
 protected:
  static void run(const std::function<void(Runtime&)>& program) {
    const RunReport report = open({.device = GetParam(), .devices = 2}).run(program);
    EXPECT_EQ(report.ending, RunReport::Ending::completed) << report.explanation;
  }
};

TEST_P(Api, MovesABufferBetweenHostAndContextsAndWritesItBack) {
  Numbers numbers{1, 2, 3, 4};
  run([&](Runtime& runtime) {
    const Queue near = runtime.make_queue();
    const Queue far = runtime.make_queue({.device = DeviceId{1}});
    const Kernel add = runtime.make_kernel(add_kernel());
    const Buffer buffer = runtime.make_buffer(sizeof numbers, numbers.data());
    near.submit(CommandGroup::launch(add, {{1}, {4}}).argument(read_write(buffer)).argument(10));
    far.submit(
        CommandGroup::launch(add, {{1}, {2}}).argument(read_write(buffer.sub_buffer(8, 8))).argument(100));
    near.submit(CommandGroup::host_task([](const Arguments& arguments) {
                  arguments.get<int*>(0)[3] *= 2;
                }).argument(read_write(buffer)));
    far.submit(CommandGroup::launch(add, {{1}, {1}}).argument(read_write(buffer)).argument(1000));
  });
  EXPECT_THAT(numbers, ElementsAre(1011, 12, 113, 228));
}

TEST_P(Api, OrdersUntrackedMemoryByEventsAndBarriers) {
  Numbers numbers{};
  run([&](Runtime& runtime) {
    const Queue queue = runtime.make_queue();
    auto* const memory = static_cast<int*>(runtime.allocate(sizeof numbers));
    const Event filled = queue.submit(CommandGroup::fill(memory + 1, 8, 70'000, 4));
    queue.submit(CommandGroup::launch(runtime.make_kernel(add_kernel()), {{1}, {4}})
                     .argument(memory)
                     .argument(5)
                     .after(filled));
    queue.submit(CommandGroup::barrier());
    const Event copied = queue.submit(CommandGroup::copy(memory, numbers.data(), sizeof numbers));
    runtime.poll(copied);
    EXPECT_TRUE(runtime.is_complete(filled));
    runtime.free(memory);
  });
  EXPECT_THAT(numbers, ElementsAre(5, 70'005, 70'005, 5));
}

TEST_P(Api, LaunchesAKernelWithoutItsEliminatedArguments) {
  Numbers numbers{};
  run([&](Runtime& runtime) {
    KernelDefinition definition = add_kernel();
    // Padded to whole bytes, as a fused kernel's is.
    definition.argument_mask = {8, 0, 0, 0, 0, 0, 0, 0, 0b10101};
    const Buffer buffer = runtime.make_buffer(sizeof numbers, numbers.data());
    runtime.make_queue().submit(CommandGroup::launch(runtime.make_kernel(definition), {{1}, {4}})
                                    .argument(1.5)
                                    .argument(read_write(buffer))
                                    .argument(Numbers{})
                                    .argument(7)
                                    .argument(9));
  });
  EXPECT_THAT(numbers, ElementsAre(7, 7, 7, 7));
}

TEST_P(Api, GivesEveryLaunchOfALongChainItsOwnArguments) {
  run([](Runtime& runtime) {
    const Queue queue = runtime.make_queue({.in_order = true});
    const Kernel add = runtime.make_kernel(add_kernel());
    const Buffer sum = runtime.make_buffer(sizeof(int));
    for (int amount = 1; amount <= 5000; ++amount)
      queue.submit(CommandGroup::launch(add, {}).argument(read_write(sum)).argument(amount));
    EXPECT_EQ(*sum.acquire(AccessMode::read).data<int>(), 5000 * 5001 / 2);
  });
}

TEST_P(Api, DeliversAHostTasksExceptionOnceToItsOwnQueue) {
  run([](Runtime& runtime) {
    const Queue queue = runtime.make_queue();
    queue.submit(CommandGroup::host_task([](const Arguments&) { throw std::out_of_range("planned"); }));
    queue.wait();
    runtime.make_queue().wait_and_throw();
    EXPECT_THROW(queue.wait_and_throw(), std::out_of_range);
    EXPECT_TRUE(runtime.take_errors().empty());
  });
}

TEST_P(Api, RefusesMisuseAndCarriesOn) {
  run([](Runtime& runtime) {
    const Queue queue = runtime.make_queue();
    Buffer buffer = runtime.make_buffer(8);
    void* const memory = runtime.allocate(8);
    EXPECT_THROW(runtime.make_queue({.device = DeviceId{2}}), InputError);
    EXPECT_THROW(buffer.sub_buffer(4, 5), InputError);
    EXPECT_THROW(queue.submit(CommandGroup::fill(memory, 9, 0)), InputError);
    EXPECT_THROW(queue.submit(CommandGroup::launch({}, {})), InputError);
    EXPECT_THROW(queue.submit(CommandGroup::copy(buffer, buffer.sub_buffer(2, 6), 4)), InputError);
    EXPECT_THROW(runtime.free(&buffer), InputError);
    EXPECT_THROW(runtime.wait({CommandId::none, {1, 1000}}), InputError);
    buffer.destroy();
    EXPECT_THROW(queue.submit(CommandGroup::fill(buffer, 8, 0)), InputError);
    runtime.wait(queue.submit(CommandGroup::fill(memory, 8, 0)));
  });
}

INSTANTIATE_TEST_SUITE_P(, Api, executing_devices(), device_name);

class CompiledApi : public Api {};

TEST_P(CompiledApi, ShowsTheCompilersLog) {
  run([](Runtime& runtime) {
    const Kernel broken = runtime.make_kernel({.name = "k",
                                               .cuda_source = "__global__ void k() { mistake; }",
                                               .opencl_source = "__kernel void k() { mistake; }"});
    EXPECT_THAT([&] { broken.build({}); }, testing::ThrowsMessage<DeviceError>(HasSubstr("mistake")));
  });
}

TEST_P(CompiledApi, ReportsALaunchWithTooFewArgumentsAtTheWait) {
  run([](Runtime& runtime) {
    const Queue queue = runtime.make_queue();
    queue.submit(CommandGroup::launch(runtime.make_kernel(add_kernel()), {}).argument(runtime.allocate(4)));
    EXPECT_THAT([&] { queue.wait(); }, testing::ThrowsMessage<DeviceError>(HasSubstr("kernel add")));
  });
}

TEST_P(CompiledApi, ReportsALaunchThatTheDriverRefusesAndWakesWhatFollowsIt) {
  run([](Runtime& runtime) {
    const Queue queue = runtime.make_queue();
    const Buffer buffer = runtime.make_buffer(4);
    queue.submit(CommandGroup::launch(runtime.make_kernel(add_kernel()), {{1}, {1 << 20}})
                     .argument(write(buffer))
                     .argument(1));
    EXPECT_THAT([&] { buffer.acquire(); },
                testing::ThrowsMessage<DeviceError>(HasSubstr("launching kernel add")));
  });
}

TEST_P(CompiledApi, GivesAKernelMoreSharedMemoryThanCudasDefault) {
  if (GetParam() != "cuda") GTEST_SKIP() << "only CUDA has that limit to lift";
  run([](Runtime& runtime) {
    const Kernel kernel = runtime.make_kernel({"k",
                                               "__global__ void k(int* x) { extern __shared__ volatile int "
                                               "cells[]; cells[15000] = 7; *x = cells[15000]; }"});
    const Buffer x = runtime.make_buffer(sizeof(int));
    runtime.make_queue().submit(CommandGroup::launch(kernel, {.shared_bytes = 64'000}).argument(write(x)));
    EXPECT_EQ(*x.acquire().data<int>(), 7);
  });
}

INSTANTIATE_TEST_SUITE_P(, CompiledApi, compiling_devices(), device_name);

}  // namespace
}  // namespace dagwright::test
