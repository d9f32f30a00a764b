#include <algorithm>
#include <atomic>
#include <chrono>
#include <filesystem>
#include <future>
#include <thread>

#include "sycl_test.hpp"

namespace dagwright::test {

using sycl::errc;

namespace {

/// A host task that holds up whatever follows it until it is opened.
class Gate {
 public:
  void hold(sycl::handler& group) {
    group.host_task([opened = opened_] { opened.wait(); });
  }
  sycl::event hold(sycl::queue& queue) {
    return queue.submit([&](sycl::handler& group) { hold(group); });
  }
  void open() { opening_.set_value(); }

 private:
  std::promise<void> opening_;
  std::shared_future<void> opened_ = opening_.get_future();
};

sycl::event throw_from_host_task(sycl::queue& queue) {
  return queue.submit(
      [](sycl::handler& group) { group.host_task([] { throw std::logic_error("thrown"); }); });
}

}  // namespace

SYCL_TEST(SyclQueue, ASubmissionReturnsWhileItsCommandWaits) {
  sycl::buffer<int> buffer(4);
  sycl::event added;
  {
    const sycl::host_accessor held(buffer);
    std::ranges::fill(held, 1);
    added = add_to_each(queue, buffer, 1);
    EXPECT_FALSE(is_complete(added));
    EXPECT_EQ(held[0], 1);
  }
  added.wait();
  EXPECT_TRUE(is_complete(added));
  EXPECT_EQ(contents(buffer), std::vector<int>(4, 2));
}

SYCL_TEST(SyclQueue, IndependentCommandsPassABlockedOneUnlessInOrder) {
  sycl::queue in_order{sycl::property::queue::in_order()};
  sycl::buffer<int> one(1);
  sycl::buffer<int> other(1);
  Gate gate;
  const sycl::event blocked = gate.hold(queue);
  gate.hold(in_order);
  const sycl::event behind = add_to_each(in_order, other, 1);
  add_to_each(queue, one, 1).wait();
  EXPECT_FALSE(is_complete(blocked));
  EXPECT_FALSE(is_complete(behind));
  gate.open();
  in_order.wait();
  EXPECT_TRUE(is_complete(behind));
}

SYCL_TEST(SyclQueue, ABarrierHoldsBackLaterCommands) {
  sycl::buffer<int> buffer(1);
  Gate gate;
  const sycl::event blocked = gate.hold(queue);
  queue.ext_oneapi_submit_barrier(std::vector<sycl::event>{}).wait();
  queue.ext_oneapi_submit_barrier({add_to_each(queue, buffer, 1)}).wait();

  sycl::queue second;
  const sycl::event listed = second.ext_oneapi_submit_barrier({blocked});
  EXPECT_EQ(listed.get_wait_list(), std::vector{blocked});
  const sycl::event finished = add_to_each(queue, buffer, 1);
  queue.submit([&](sycl::handler& group) {
    group.depends_on(finished);
    group.ext_oneapi_barrier();
  });
  const sycl::event later = add_to_each(queue, buffer, 1);
  finished.wait();
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_FALSE(is_complete(listed));
  EXPECT_FALSE(is_complete(later));
  gate.open();
  sycl::event::wait({listed, later});
}

SYCL_TEST(SyclQueue, AGroupWithNoCommandKeepsItsDependenciesAndOneWithTwoIsRefused) {
  Gate gate;
  const sycl::event blocked = gate.hold(queue);
  const sycl::event empty = queue.submit([&](sycl::handler& group) { group.depends_on(blocked); });
  EXPECT_FALSE(is_complete(empty));
  EXPECT_EQ(code_of([&] {
              queue.submit([](sycl::handler& group) {
                group.host_task([] { ADD_FAILURE(); });
                group.prefetch(nullptr, 0);
              });
            }),
            errc::invalid);
  gate.open();
}

SYCL_TEST(SyclQueue, ABufferWithNoHostDataIsDestroyedWithoutWaiting) {
  Gate gate;
  const sycl::event blocked = gate.hold(queue);
  int seen = 0;
  {
    const std::vector<int> data{4};
    sycl::buffer buffer(data.begin(), data.end());
    queue.submit([&](sycl::handler& group) {
      group.depends_on(blocked);
      const sycl::accessor value(buffer, group, sycl::read_only_host_task);
      group.host_task([=, &seen] { seen = value[0]; });
    });
  }
  gate.open();
  queue.wait();
  EXPECT_EQ(seen, 4);
}

SYCL_TEST(SyclQueue, AHostTaskMayOwnItsBufferAndMayBeMoveOnly) {
  Gate gate;
  const sycl::event blocked = gate.hold(queue);
  const auto token = std::make_shared<int>(1);
  static int data = 0;
  queue.submit([&](sycl::handler& group) {
    group.depends_on(blocked);
    sycl::buffer buffer(&data, sycl::range(1));
    const sycl::accessor value(buffer, group, sycl::read_only);
    group.host_task([buffer, value, token, own = std::make_unique<int>(2)] { *token = value[0] + *own; });
  });
  gate.open();
  queue.wait();
  EXPECT_EQ(*token, 2);
  EXPECT_EQ(token.use_count(), 1);
}

SYCL_TEST(SyclQueue, ManyThreadsMayShareIt) {
  sycl::buffer<int> buffer(8);
  queue.fill(sycl::accessor(buffer), 0);
  std::vector<std::thread> threads(4);
  for (std::thread& thread : threads) {
    thread = std::thread([&] {
      for (int round = 0; round < 200; ++round) {
        add_to_each(queue, buffer, 1);
        sycl::buffer<int> scratch(1);
        add_to_each(queue, scratch, 1);
      }
    });
  }
  for (std::thread& thread : threads) thread.join();
  EXPECT_EQ(contents(buffer), std::vector<int>(8, 800));
}

SYCL_TEST(SyclQueue, ThoseThatHaveGoneLeaveNoThreadsBehind) {
  sycl::buffer<int> buffer(1);
  queue.fill(sycl::accessor(buffer), 0);
  for (int made = 0; made < 1000; ++made) {
    sycl::queue brief{sycl::property::queue::in_order()};
    add_to_each(brief, buffer, 1);
  }
  EXPECT_EQ(contents(buffer)[0], 1000);
  EXPECT_LT(std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}), 500);
}

SYCL_TEST(SyclErrors, GoToTheQueuesHandlerOrElseItsContextsOnce) {
  size_t to_queue = 0;
  size_t to_context = 0;
  const sycl::context context([&](const sycl::exception_list& errors) { to_context += errors.size(); });
  {
    sycl::queue handled(context, sycl::default_selector_v,
                        [&](const sycl::exception_list& errors) { to_queue += errors.size(); });
    sycl::queue unhandled(context, sycl::default_selector_v);
    throw_from_host_task(handled);
    throw_from_host_task(handled);
    handled.wait();
    EXPECT_EQ(to_queue, 0U);
    handled.throw_asynchronous();
    handled.wait_and_throw();
    EXPECT_EQ(to_queue, 2U);
    throw_from_host_task(unhandled).wait_and_throw();
    EXPECT_EQ(to_context, 1U);
    unhandled.ext_oneapi_submit_barrier(throw_from_host_task(handled)).wait_and_throw();
    EXPECT_EQ(to_queue, 3U);
    throw_from_host_task(handled).wait();
  }
  EXPECT_EQ(to_queue, 4U);
}

SYCL_TEST(SyclErrors, ThatComeAfterTheirQueueHasGoneReachItsContext) {
  size_t count = 0;
  {
    const sycl::context context([&](const sycl::exception_list& errors) { count += errors.size(); });
    Gate gate;
    sycl::event thrown;
    {
      sycl::queue brief(context, sycl::device(), sycl::property::queue::in_order());
      gate.hold(brief);
      thrown = throw_from_host_task(brief);
    }
    gate.open();
    thrown.wait();
  }
  EXPECT_EQ(count, 1U);
}

SYCL_TEST(SyclErrors, CarryACodeAMessageAndPerhapsAContext) {
  const sycl::exception plain(errc::kernel, "why");
  EXPECT_STREQ(plain.what(), "why");
  EXPECT_EQ(plain.category(), sycl::sycl_category());
  EXPECT_EQ(code_of([&] { plain.get_context(); }), errc::invalid);
  EXPECT_EQ(sycl::exception(queue.get_context(), errc::kernel).get_context(), queue.get_context());
}

SYCL_TEST(SyclDevice, IsFoundByTheSelectorsThatFitIt) {
  const sycl::device device = queue.get_device();
  const auto finds = [](const auto& selector) {
    return code_of([&] { sycl::queue{selector}; }) != errc::runtime;
  };
  EXPECT_EQ(finds(sycl::gpu_selector_v), queue.get_backend() == sycl::backend::cuda);
  EXPECT_EQ(finds(sycl::cpu_selector()), device.is_cpu());
  EXPECT_FALSE(finds(sycl::accelerator_selector_v));
  EXPECT_TRUE(finds(sycl::aspect_selector<sycl::aspect::fp64>()));
  EXPECT_FALSE(finds(sycl::aspect_selector({}, {sycl::aspect::fp64})));
  EXPECT_FALSE(finds([](const sycl::device& /*candidate*/) { return -1; }));
  EXPECT_EQ(sycl::platform::get_platforms().at(0).get_devices(), std::vector{device});
  EXPECT_GT(device.get_info<sycl::info::device::max_compute_units>(), 0U);
}

SYCL_TEST(SyclEvent, WithNoCommandIsCompleteAndEqualsOnlyItsCopies) {
  const std::vector<sycl::event> copies(2, sycl::event());
  EXPECT_TRUE(is_complete(copies[0]));
  EXPECT_EQ(copies[0], copies[1]);
  EXPECT_NE(copies[0], sycl::event());
}

SYCL_TEST(SyclEvent, HasOrderedTimesOnlyOnAProfilingQueue) {
  namespace times = sycl::info::event_profiling;
  sycl::buffer<int> buffer(1000);
  EXPECT_EQ(code_of([&] { add_to_each(queue, buffer, 1).get_profiling_info<times::command_end>(); }),
            errc::invalid);

  sycl::queue profiled({sycl::property::queue::enable_profiling(), sycl::property::queue::in_order()});
  for (int dropped = 0; dropped < 100; ++dropped) add_to_each(profiled, buffer, 1);
  const std::vector<sycl::event> events{
      add_to_each(profiled, buffer, 1), profiled.fill(sycl::accessor(buffer), 0),
      profiled.submit([](sycl::handler& group) {
        group.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); });
      }),
      profiled.ext_oneapi_submit_barrier()};
  std::uint64_t last_start = 0;
  for (const sycl::event& event : events) {
    const std::uint64_t start = event.get_profiling_info<times::command_start>();
    EXPECT_LE(event.get_profiling_info<times::command_submit>(), start);
    EXPECT_LE(std::exchange(last_start, start), start);
    EXPECT_LE(start, event.get_profiling_info<times::command_end>());
  }
  EXPECT_GE(events[2].get_profiling_info<times::command_end>() -
                events[2].get_profiling_info<times::command_start>(),
            2'000'000U);
}

}  // namespace dagwright::test
