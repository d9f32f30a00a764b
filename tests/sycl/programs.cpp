// Whole programs for the tests of `record` and of how a process ends. Usage: sycl_programs NAME

#include <chrono>
#include <cstdio>
#include <future>
#include <map>
#include <sycl/sycl.hpp>
#include <thread>

#include "dagwright/dagwright.hpp"

namespace {

using std::chrono::milliseconds;

sycl::event touch(sycl::queue& queue, sycl::buffer<int>& buffer) {
  return queue.submit([&](sycl::handler& group) {
    const sycl::accessor value(buffer, group);
    group.single_task([=] { value[0] = 1; });
  });
}

void self_deadlock() {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  const sycl::host_accessor held(buffer);
  touch(queue, buffer);
  queue.wait();
}

void own_future() {
  sycl::queue queue;
  std::promise<void> never;
  queue.submit([&](sycl::handler& group) { group.host_task([&] { never.get_future().wait(); }); });
  queue.wait();
}

void loop() {
  sycl::queue queue{sycl::property::queue::in_order()};
  sycl::buffer<int> buffer(64);
  int* const memory = sycl::malloc_device<int>(64, queue);
  for (int step = 0; step < 10; ++step) {
    queue.single_task<class Slow>([] { std::this_thread::sleep_for(milliseconds(4)); });
    queue.copy(sycl::accessor(buffer, sycl::read_only), memory);
    touch(queue, buffer).wait();
    std::this_thread::sleep_for(milliseconds(6));
  }
  sycl::free(memory, queue);
}

void race() {
  sycl::queue queue;
  int* const memory = sycl::malloc_device<int>(1, queue);
  queue.memset(memory, 0, sizeof *memory);
  queue.memset(memory, 0, sizeof *memory);
  queue.wait();
}

void two_threads() {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  const sycl::event first = touch(queue, buffer);
  std::thread([&] {
    first.wait();
    touch(queue, buffer).wait();
  }).join();
  const sycl::host_accessor last(buffer);
}

/// Only the starting and joining of threads orders the fills. The outer thread makes no call itself.
void fork_join(int rounds, bool joins_in_time) {
  sycl::queue queue;
  int* const memory = sycl::malloc_device<int>(1, queue);
  const auto fill = [&] { queue.memset(memory, 0, sizeof *memory).wait(); };
  for (int round = 0; round < rounds; ++round) {
    fill();
    std::thread outer([&] { std::async(std::launch::async, fill).get(); });
    if (!joins_in_time) {
      std::this_thread::sleep_for(milliseconds(50));
      fill();
    }
    outer.join();
  }
  fill();
}

void joins_while_holding() {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  const sycl::host_accessor held(buffer);
  std::thread([&] { touch(queue, buffer).wait(); }).join();
}

/// One thread sleeps and then calls the runtime, and the next only sleeps.
void slow_threads() {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  touch(queue, buffer).wait();
  const auto sleep = [] { std::this_thread::sleep_for(milliseconds(30)); };
  std::thread([&] {
    sleep();
    touch(queue, buffer).wait();
    sleep();
  }).join();
  std::thread(sleep).join();
  touch(queue, buffer).wait();
}

void task_waits_for_itself() {
  sycl::queue queue;
  queue.submit([&](sycl::handler& group) { group.host_task([&] { queue.wait(); }); });
  queue.wait();
}

/// Each part is ordered only by something that a scenario has no direct step for.
void subtly_ordered() {
  sycl::queue queue;
  sycl::queue inner;
  int* const memory = sycl::malloc_device<int>(1, queue);
  queue.memset(memory, 0, sizeof *memory).wait();
  queue
      .submit([&](sycl::handler& group) {
        group.host_task([&] { inner.memset(memory, 1, sizeof *memory).wait(); });
      })
      .wait();
  queue.memset(memory, 0, sizeof *memory).wait();

  sycl::buffer<int> buffer(1);
  queue.submit([&](sycl::handler& group) {
    group.host_task([held = sycl::host_accessor(buffer)] { std::this_thread::sleep_for(milliseconds(50)); });
  });
  touch(queue, buffer).wait();
}

void unhandled() {
  sycl::queue queue;
  queue.submit([](sycl::handler& group) { group.host_task([] { throw std::runtime_error("no handler"); }); });
  queue.wait_and_throw();
}

void no_wait() {
  sycl::queue().submit([](sycl::handler& group) {
    group.host_task([] {
      std::this_thread::sleep_for(milliseconds(50));
      std::puts("the task ran");
    });
  });
}

void wants_gpu() { std::puts(sycl::device(sycl::gpu_selector_v).is_gpu() ? "a GPU" : "no GPU"); }

void native_api(const char* device) {
  using namespace dagwright;
  open({.device = device}).run([](Runtime& runtime) {
    const Queue queue = runtime.make_queue();
    const Buffer buffer = runtime.make_buffer(16);
    const Kernel scale = runtime.make_kernel({.name = "scale", .host = [](const auto&, const auto&) {}});
    for (int step = 0; step < 5; ++step)
      queue.submit(CommandGroup::launch(scale, {}, {.time_ns = 1'000'000}).argument(read_write(buffer)));
    queue.wait();
  });
}

}  // namespace

int main(int count, char** words) try {
  const std::map<std::string, void (*)()> programs{{"self-deadlock", self_deadlock},
                                                   {"own-future", own_future},
                                                   {"loop", loop},
                                                   {"race", race},
                                                   {"task-waits-for-itself", task_waits_for_itself},
                                                   {"subtly-ordered", subtly_ordered},
                                                   {"two-threads", two_threads},
                                                   {"fork-join", [] { fork_join(2, true); }},
                                                   {"many-forks", [] { fork_join(2000, true); }},
                                                   {"late-join", [] { fork_join(1, false); }},
                                                   {"joins-while-holding", joins_while_holding},
                                                   {"slow-threads", slow_threads},
                                                   {"unhandled", unhandled},
                                                   {"no-wait", no_wait},
                                                   {"wants-gpu", wants_gpu},
                                                   {"native-host", [] { native_api("host"); }},
                                                   {"native-sim", [] { native_api("sim"); }}};
  programs.at(count == 2 ? words[1] : "")();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 5;
}
