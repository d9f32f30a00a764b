#include "gpu_api.hpp"

#include <vector>

#include "dagwright/seams/driver.hpp"
#include "gpu_work.hpp"
#include "rounds.hpp"

namespace dagwright::benchmarks::api {
namespace {

using Word = std::uint64_t;

constexpr LaunchShape one_warp{{1}, {32}};

constexpr Word sum_below(Word count) { return count * (count - 1) / 2; }

Kernel built(Runtime& runtime, const std::string& name, const std::string& source) {
  const Kernel kernel = runtime.make_kernel({.name = name, .cuda_source = source});
  kernel.build({});
  return kernel;
}

std::vector<Kernel> built(Runtime& runtime, std::size_t count, std::string (*source_of)(const std::string&)) {
  std::vector<Kernel> kernels;
  for (std::string name = "k"; kernels.size() < count; name += "k")
    kernels.push_back(built(runtime, name, source_of(name)));
  return kernels;
}

std::vector<Buffer> words(Runtime& runtime, std::size_t count) {
  std::vector<Buffer> buffers;
  while (buffers.size() < count) buffers.emplace_back(runtime.make_buffer(sizeof(Word))).reserve_on({});
  return buffers;
}

Word value_of(const Buffer& buffer) { return *buffer.acquire(AccessMode::read).data<Word>(); }

Word value_of(const Queue& queue, const void* memory) {
  Word value = 0;
  queue.submit(CommandGroup::copy(memory, &value, sizeof value));
  queue.wait();
  return value;
}

template <class Submit>
double time_loop(const Queue& queue, Word rounds, const Submit& submit) {
  return time_ns([&] {
    for (Word round = 0; round < rounds; ++round) submit(round);
    queue.wait();
  });
}

double update_in_turn(Runtime& runtime, std::size_t width, bool reads_table) {
  const Queue queue = runtime.make_queue();
  const Kernel update = built(runtime, 1, update_source).front();
  const std::vector<Buffer> buffers = words(runtime, width + 1);
  const double elapsed_ns = time_loop(queue, launches, [&](Word round) {
    CommandGroup group = CommandGroup::launch(update, one_warp);
    if (reads_table) group.uses(read(buffers.back()));
    queue.submit(group.argument(read_write(buffers[round % width])).argument(round));
  });
  Word sum = 0;
  for (const Buffer& buffer : buffers) sum += value_of(buffer);
  require(sum == sum_below(launches), "the sum");
  return elapsed_ns;
}

}  // namespace

double chain(Runtime& runtime) { return update_in_turn(runtime, 1, false); }
double many_readers(Runtime& runtime) { return update_in_turn(runtime, 1, true); }
double independent(Runtime& runtime) { return update_in_turn(runtime, 64, false); }

double stencil(Runtime& runtime) {
  constexpr Word width = 4;
  const Queue queue = runtime.make_queue();
  const Kernel relax = built(runtime, "relax", R"(typedef unsigned long long Word;
extern "C" __global__ void relax(Word* out, Word* left, Word* middle, Word* right, Word amount) { *out = *left + 2 * *middle + 3 * *right + amount; })");
  const std::vector<Buffer> cells = words(runtime, 2 * width);
  const auto cell = [](Word round, Word later, Word shift) {
    return (round / width + later) % 2 * width + (round + shift) % width;
  };
  const double elapsed_ns = time_loop(queue, launches, [&](Word round) {
    CommandGroup group = CommandGroup::launch(relax, one_warp);
    group.argument(write(cells[cell(round, 1, 0)]));
    for (const Word shift : {width - 1, Word{0}, Word{1}}) group.argument(read(cells[cell(round, 0, shift)]));
    queue.submit(group.argument(round));
  });
  std::array<Word, 2 * width> expected{};
  for (Word round = 0; round < launches; ++round) {
    expected.at(cell(round, 1, 0)) = expected.at(cell(round, 0, width - 1)) +
                                     2 * expected.at(cell(round, 0, 0)) + 3 * expected.at(cell(round, 0, 1)) +
                                     round;
  }
  for (Word index = 0; index < expected.size(); ++index)
    require(value_of(cells[index]) == expected.at(index), "a cell");
  return elapsed_ns;
}

double irregular(Runtime& runtime) {
  const Queue queue = runtime.make_queue({.in_order = true});
  const std::vector<Kernel> kernels = built(runtime, 8, update_source);
  void* const word = runtime.allocate(sizeof(Word));
  const double elapsed_ns = time_loop(queue, launches, [&](Word round) {
    queue.submit(CommandGroup::launch(kernels[round * round * round / 10007 % 8], one_warp)
                     .argument(word)
                     .argument(round));
  });
  require(value_of(queue, word) == sum_below(launches), "the sum");
  return elapsed_ns;
}

double md(Runtime& runtime) {
  std::vector<Queue> queues;
  std::vector<void*> arrays;
  for (const Priority priority : {Priority::high, Priority::normal, Priority::high}) {
    queues.push_back(runtime.make_queue({.in_order = true, .priority = priority}));
    arrays.push_back(runtime.allocate(4 * md_positions_bytes));
  }
  const std::vector<Kernel> kernels = built(runtime, md_step.size(), spin_source);
  void* const sum = runtime.allocate(sizeof(Word));
  void* const pinned = runtime.allocate(md_positions_bytes, MemoryKind::pinned);
  std::array<Event, 3> events;
  Word expected = 0;
  const auto submit = [&](std::size_t index, Word step) {
    const MdCommand& command = md_step.at(index);
    CommandGroup group =
        command.fill_bytes != 0
            ? CommandGroup::fill(arrays[command.stream], command.fill_bytes, 0)
            : CommandGroup::launch(kernels[index],
                                   command.shape(runtime.world().driver.traits().resident_threads));
    if (command.fill_bytes == 0) group.argument(sum).argument(step).argument(command.time_ns);
    expected += command.fill_bytes == 0 ? step : 0;
    if (command.waits_for != MdCommand::no_stream) group.after(events.at(command.waits_for));
    const Event event = queues[command.stream].submit(group);
    if (command.signals) events.at(command.stream) = event;
  };
  const double elapsed_ns = time_ns([&] {
    for (Word step = 1; step <= md_steps; ++step) {
      for (std::size_t index = 0; index < md_step.size(); ++index) submit(index, step);
      if (step % md_steps_per_wait != 0) continue;
      queues[2].submit(CommandGroup::copy(arrays[2], pinned, md_positions_bytes));
      queues[2].wait();
    }
    for (const Queue& queue : queues) queue.wait();
  });
  require(value_of(queues[0], sum) == expected, "the sum");
  return elapsed_ns;
}

double host_alternate(Runtime& runtime) {
  const Queue queue = runtime.make_queue({.in_order = true});
  const Kernel update = built(runtime, 1, update_source).front();
  auto* const word = static_cast<Word*>(runtime.allocate(sizeof(Word), MemoryKind::pinned));
  const double elapsed_ns = time_loop(queue, round_trips, [&](Word round) {
    queue.submit(CommandGroup::launch(update, one_warp).argument(word).argument(round));
    queue.submit(CommandGroup::host_task([word](const Arguments& /*arguments*/) { *word *= 3; }));
  });
  Word expected = 0;
  for (Word round = 0; round < round_trips; ++round) expected = 3 * (expected + round);
  require(*word == expected, "the word");
  return elapsed_ns;
}

double round_trip(Runtime& runtime) {
  const Queue queue = runtime.make_queue();
  const Kernel update = built(runtime, 1, update_source).front();
  const std::vector<Buffer> buffers = words(runtime, 1);
  const double elapsed_ns = time_loop(queue, round_trips, [&](Word round) {
    queue.submit(CommandGroup::launch(update, one_warp).argument(read_write(buffers[0])).argument(round));
    queue.wait();
  });
  require(value_of(buffers[0]) == sum_below(round_trips), "the sum");
  return elapsed_ns;
}

}  // namespace dagwright::benchmarks::api
