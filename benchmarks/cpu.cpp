// Times host tasks beside oneTBB and StarPU, the simulator beside SimGrid, and large backlogs beside small
// ones.

#include <vector>

#include "rounds.hpp"
#include "task_graphs.hpp"

namespace dagwright::benchmarks {
namespace {

constexpr std::size_t million = 1'000'000;
constexpr int rounds = 7;

double host_tasks(Machine& machine, const TaskGraph& graph, std::size_t tasks) {
  Runtime runtime = machine.make_runtime();
  const Queue queue = runtime.make_queue();
  std::vector<Buffer> cells;
  while (cells.size() < graph.cells()) cells.emplace_back(runtime.make_buffer(1)).reserve_on_host();
  bool last_ran = false;
  const double elapsed_ns = time_ns([&] {
    for (std::size_t task = 0; task < tasks; ++task) {
      CommandGroup group =
          CommandGroup::host_task([&last_ran, is_last = task + 1 == tasks](const Arguments& /*arguments*/) {
            if (is_last) last_ran = true;
          });
      group.uses(cells[graph.written_by(task)].access(graph.is_stencil ? AccessMode::write
                                                                       : AccessMode::read_write));
      for (const std::size_t cell : graph.read_by(task)) group.uses(read(cells[cell]));
      queue.submit(group);
    }
    queue.wait();
  });
  require(last_ran, "the last task");
  return elapsed_ns;
}

void list_contests(const std::function<void(const Contest&)>& hold) {
  Machine host = open({.device = "host"});
  for (const TaskGraph& graph : {chain_graph, independent_graph, stencil_graph}) {
    const Contender ours{"C++ API", [&] { return host_tasks(host, graph, million); }};
    hold({std::string("host tasks, oneTBB: ") + graph.name,
          million,
          {{"oneTBB flow graph", [&] { return on_onetbb(graph, million); }}},
          {ours},
          1 / 2.0,
          rounds});
    hold({std::string("host tasks, StarPU: ") + graph.name,
          million,
          {{"StarPU", [&] { return on_starpu(graph, million); }}},
          {ours},
          1 / 20.0,
          3});
  }

  Machine simulator = open({.monitor = false});
  for (const TaskGraph& graph : {chain_graph, stencil_graph}) {
    const formats::Overrides size{{graph.is_stencil ? "steps" : "n", std::to_string(million / graph.width)}};
    const Contender simulation = through_player("", simulator, "default", graph.name, size);
    hold({std::string("simulation: ") + graph.name,
          million,
          {{"SimGrid", [&] { return on_simgrid(graph, million); }}},
          {{"scenario", [&] { return time_ns(simulation.run); }}},
          1 / 4.0,
          rounds});
  }

  Machine null = open({.device = "null"});
  for (const char* const scenario : {"host-task-backlog", "many-readers"}) {
    const auto each_of = [&](std::size_t commands) -> Contender {
      const Contender whole =
          through_player("", null, "default", scenario, {{"n", std::to_string(commands)}});
      return {std::to_string(commands), [=] { return whole.run() / static_cast<double>(commands); }};
    };
    hold({std::string("growth: ") + scenario, 1, {each_of(10'000)}, {each_of(million)}, 1.5, rounds});
  }
}

}  // namespace
}  // namespace dagwright::benchmarks

int main(int count, char** words) {
  return dagwright::benchmarks::hold(count, words, dagwright::benchmarks::list_contests);
}
