#include <oneapi/tbb/flow_graph.h>
#include <starpu.h>

#include <deque>
#include <simgrid/s4u.hpp>
#include <vector>

#include "task_graphs.hpp"
#include "timing.hpp"

namespace dagwright::benchmarks {

double on_onetbb(const TaskGraph& graph, std::size_t tasks) {
  namespace flow = oneapi::tbb::flow;
  flow::graph flow_graph;
  std::deque<flow::continue_node<flow::continue_msg>> nodes;
  bool last_ran = false;
  const double elapsed_ns = time_ns([&] {
    for (std::size_t task = 0; task < tasks; ++task) {
      nodes.emplace_back(flow_graph, [&last_ran, is_last = task + 1 == tasks](flow::continue_msg /*start*/) {
        if (is_last) last_ran = true;
      });
      for (const std::size_t earlier : graph.predecessors_of(task)) make_edge(nodes[earlier], nodes.back());
    }
    for (std::size_t task = 0; task < graph.width; ++task) nodes[task].try_put({});
    flow_graph.wait_for_all();
  });
  require(last_ran, "oneTBB's last task");
  return elapsed_ns;
}

double on_starpu(const TaskGraph& graph, std::size_t tasks) {
  starpu_conf configuration{};
  starpu_conf_init(&configuration);
  configuration.sched_policy_name = "eager";
  require(starpu_init(&configuration) == 0, "starting StarPU");
  std::vector<starpu_data_handle_t> cells(graph.cells());
  for (starpu_data_handle_t& cell : cells) starpu_void_data_register(&cell);
  starpu_codelet codelet{};
  starpu_codelet_init(&codelet);
  codelet.cpu_funcs[0] = [](void** /*buffers*/, void* /*argument*/) {};
  codelet.nbuffers = STARPU_VARIABLE_NBUFFERS;
  const double elapsed_ns = time_ns([&] {
    for (std::size_t number = 0; number < tasks; ++number) {
      starpu_task* const task = starpu_task_create();
      task->cl = &codelet;
      const auto use = [&](std::size_t cell, starpu_data_access_mode mode) {
        task->handles[task->nbuffers] = cells[cell];
        task->modes[task->nbuffers++] = mode;
      };
      use(graph.written_by(number), graph.is_stencil ? STARPU_W : STARPU_RW);
      for (const std::size_t cell : graph.read_by(number)) use(cell, STARPU_R);
      require(starpu_task_submit(task) == 0, "a StarPU task");
    }
    starpu_task_wait_for_all();
  });
  for (starpu_data_handle_t cell : cells) starpu_data_unregister(cell);
  starpu_shutdown();
  return elapsed_ns;
}

/// It is fastest when it is given about a hundred tasks at a time. A process can have only one engine.
double on_simgrid(const TaskGraph& graph, std::size_t tasks) {
  namespace s4u = simgrid::s4u;
  constexpr std::size_t batch = 100;
  static s4u::Engine engine("benchmark");
  static s4u::Host* const host = [] {
    s4u::NetZone* const zone = s4u::create_full_zone("zone");
    s4u::Host* const only = zone->create_host("device", 1e9)->set_core_count(8)->seal();
    zone->seal();
    return only;
  }();
  return time_ns([&] {
    for (std::size_t done = 0; done < tasks; done += batch) {
      std::vector<s4u::ExecPtr> fed;
      for (std::size_t task = 0; task < batch; ++task) {
        fed.push_back(s4u::Exec::init()->set_flops_amount(1e3));
        for (const std::size_t earlier : graph.predecessors_of(task)) fed[earlier]->add_successor(fed.back());
      }
      for (const s4u::ExecPtr& task : fed) task->set_host(host)->vetoable_start();
      engine.run();
      require(fed.back()->get_state() == s4u::Activity::State::FINISHED, "SimGrid's last task");
    }
  });
}

}  // namespace dagwright::benchmarks
