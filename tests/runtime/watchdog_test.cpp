#include <gmock/gmock.h>

#include <atomic>
#include <future>
#include <thread>

#include "support/scenarios.hpp"

namespace dagwright::test {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

CommandGroup idle_task() {
  return CommandGroup::host_task([](const Arguments&) {});
}

class Watchdog : public testing::Test {
 protected:
  Watchdog() { GTEST_FLAG_SET(death_test_style, "threadsafe"); }

  static void run(const std::function<void(Runtime&)>& program, const char* policy = "default") {
    open({.device = "host", .policy = policy}).run(program);
  }

  /// `program` is given the first report once there is one.
  static Hang first_report(const std::function<void(Runtime&, const std::shared_future<Hang>&)>& program) {
    std::promise<Hang> promise;
    const std::shared_future<Hang> report = promise.get_future();
    std::once_flag once;
    open({.device = "host",
          .on_hang = [&](const Hang& hang) { std::call_once(once, [&] { promise.set_value(hang); }); },
          .stall_ns = 500'000'000})
        .run([&](Runtime& runtime) { program(runtime, report); });
    return report.get();
  }
};

TEST_F(Watchdog, EndsAProgramThatWaitsBehindItsOwnAccessorUnderEveryScheduler) {
  const auto program = [](Runtime& runtime) {
    const Queue queue = runtime.make_queue();
    const Buffer buffer = runtime.make_buffer(8);
    // The log has been tidied many times by then.
    for (int task = 0; task < 600; ++task) runtime.wait(queue.submit(idle_task().uses(write(buffer))));
    for (int fill = 0; fill < 600; ++fill) queue.submit(CommandGroup::fill(buffer, 8, 0));
    const HostAccessor held = buffer.acquire(AccessMode::write, {.label = "mine"}, {"app.cpp", 7});
    queue.submit(CommandGroup::fill(buffer, 8, 0), {"app.cpp", 8});
    queue.wait({"app.cpp", 9});
  };
  for (const char* const policy : {"default", "acpp-2024", "dpcpp-2024"}) {
    EXPECT_EXIT(run(program, policy), testing::ExitedWithCode(1),
                AllOf(HasSubstr("thread main waits on queue 0 (app.cpp:9) for fill (app.cpp:8)"),
                      HasSubstr("host accessor mine (app.cpp:7) is held by thread main")));
  }
}

TEST_F(Watchdog, EndsAProgramWhoseHostTaskWaitsForALaterCommandWhileOthersGoOn) {
  const auto program = [](Runtime& runtime) {
    const Queue queue = runtime.make_queue({.in_order = true});
    std::promise<Event> last;
    queue.submit(CommandGroup::host_task(
                     [&](const Arguments&) { runtime.wait(last.get_future().get(), {"app.cpp", 2}); }),
                 {"app.cpp", 1});
    for (int task = 0; task < 5000; ++task) queue.submit(idle_task());
    last.set_value(queue.submit(idle_task(), {"app.cpp", 3}));
    for (const Queue other = runtime.make_queue();;) runtime.wait(other.submit(idle_task()));
  };
  EXPECT_EXIT(run(program), testing::ExitedWithCode(1),
              HasSubstr("host task (app.cpp:1) waits on an event (app.cpp:2) for host task (app.cpp:3)"));
}

TEST_F(Watchdog, LeavesAThreadAloneThatWaitsForEarlierWorkWhileItHoldsUpLater) {
  const Hang hang = first_report([](Runtime& runtime, const std::shared_future<Hang>& report) {
    const Queue queue = runtime.make_queue();
    const Buffer buffer = runtime.make_buffer(8);
    const HostAccessor held = buffer.acquire();
    queue.submit(CommandGroup::host_task([&](const Arguments&) {
                   std::this_thread::sleep_for(200ms);
                   queue.submit(CommandGroup::fill(buffer, 8, 0));
                   report.wait();
                 }),
                 {"app.cpp", 1});
    queue.wait({"app.cpp", 2});
  });
  EXPECT_EQ(hang.kind, Hang::Kind::stall);
  EXPECT_THAT(hang.explanation, AllOf(HasSubstr("(app.cpp:2) for host task (app.cpp:1)"),
                                      HasSubstr("has started and does not finish"), Not(HasSubstr("cycle"))));
}

TEST_F(Watchdog, TakesACycleForAStallWhileAnotherThreadCouldReleaseTheAccessor) {
  const Hang hang = first_report([](Runtime& runtime, const std::shared_future<Hang>& report) {
    const Queue queue = runtime.make_queue();
    const Buffer buffer = runtime.make_buffer(8);
    const std::jthread releaser([&, held = buffer.acquire()]() mutable {
      report.wait_for(1min);
      held.release();
    });
    runtime.wait(queue.submit(CommandGroup::fill(buffer, 8, 0)));
  });
  EXPECT_EQ(hang.kind, Hang::Kind::stall);
  EXPECT_THAT(hang.explanation, HasSubstr("unless another thread releases the accessor"));
}

TEST_F(Watchdog, LeavesAHostTaskAloneWhoseSubmissionIsHeldUpByAFullStream) {
  std::promise<void> told;
  Hang hang;
  open({.device = "host",
        .policy = "direct",
        .on_hang =
            [&](const Hang& seen) {
              hang = seen;
              told.set_value();
            },
        .stall_ns = 500'000'000})
      .run([&, was_told = told.get_future().share()](Runtime& runtime) {
        const Queue queue = runtime.make_queue({.in_order = true});
        const Kernel slow = runtime.make_kernel(
            {.name = "slow", .host = [=](const LaunchShape&, const Arguments&) { was_told.wait(); }});
        runtime.wait(runtime.make_queue().submit(CommandGroup::host_task([&](const Arguments&) {
          for (int kernel = 0; kernel < 3000; ++kernel) queue.submit(CommandGroup::launch(slow, {}));
        })));
      });
  EXPECT_EQ(hang.kind, Hang::Kind::stall);
  EXPECT_THAT(hang.explanation, HasSubstr("is blocked inside the submission"));
}

TEST_F(Watchdog, SaysThatALongWaitNeedsOnlyTheDevice) {
  const Hang hang = first_report([](Runtime& runtime, const std::shared_future<Hang>& report) {
    const Kernel slow = runtime.make_kernel(
        {.name = "slow", .host = [&](const LaunchShape&, const Arguments&) { report.wait(); }});
    runtime.wait(runtime.make_queue().submit(CommandGroup::launch(slow, {})), {"app.cpp", 1});
  });
  EXPECT_THAT(hang.explanation, HasSubstr("waits on an event (app.cpp:1), and needs only the device"));
}

}  // namespace
}  // namespace dagwright::test
