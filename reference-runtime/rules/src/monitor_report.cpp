// How the monitor puts what it knows into words.

#include "dagwright/rules/monitor.hpp"
#include "wording.hpp"

namespace dagwright::rules {

std::string Monitor::name_of(Named kind, std::uint64_t id) const {
  const auto found = names_.find({kind, id});
  if (kind == Named::thread) {
    for (const auto& [command, thread] : on_host_) {
      if (index_of(thread) == id && is_host_task(command)) return describe(command);
    }
    return found == names_.end() ? "a thread" : "thread " + found->second;
  }
  return (kind == Named::queue ? "queue " : "buffer ") +
         (found == names_.end() ? std::to_string(id) : found->second);
}

std::string Monitor::describe(CommandId command) const {
  const auto found = ordering_.pending().find(command);
  if (found == ordering_.pending().end()) return "a command that is already complete";
  const Submission& what = found->second.what;
  return std::string(rules::name_of(what.kind)) + (what.label.empty() ? "" : " ") + std::string(what.label) +
         at(what.origin);
}

std::string Monitor::describe(const Blocked& wait) const {
  switch (wait.kind) {
    case Wait::Kind::submit:
      return "is blocked inside the submission" + at(wait.origin);
    case Wait::Kind::release:
    case Wait::Kind::other_call:
      return "is blocked inside the runtime";
    case Wait::Kind::event:
      return "waits on an event" + at(wait.origin);
    case Wait::Kind::poll:
      return "polls an event" + at(wait.origin);
    case Wait::Kind::accessor:
      return "waits to acquire";
    case Wait::Kind::queue:
      return "waits on " + name_of(Named::queue, wait.object) + at(wait.origin);
    case Wait::Kind::buffer:
      return "waits to destroy " + name_of(Named::buffer, wait.object) + at(wait.origin);
    case Wait::Kind::lock:
      return "waits for lock " + wait.name + at(wait.origin);
    case Wait::Kind::flag:
      return "waits for flag " + wait.name + at(wait.origin);
    case Wait::Kind::channel:
      return "waits on channel " + wait.name + at(wait.origin);
  }
  return {};
}

std::string Monitor::explain_blocked_submit(ThreadId thread) const {
  const Blocked& wait = waits_.at(thread);
  return name_of(Named::thread, index_of(thread)) + " " + describe(wait) +
         (submits_early(thread)
              ? ", while its command waits for " +
                    describe(*ordering_.pending().at(CommandId{wait.object}).must_follow.begin())
              : ", and only the program or a host task can let it go on") +
         "\n";
}

std::string Monitor::explain_stranded() const {
  return describe(first_ready_unstarted().value()) +
         " is ready, but nothing starts it until the program calls the runtime again\n";
}

/// A running host task stands for the thread that runs it.
class Monitor::GraphBuilder {
 public:
  explicit GraphBuilder(const Monitor& monitor) : monitor_(monitor) {
    std::map<ThreadId, CommandId> tasks;
    for (const auto& [command, thread] : monitor.on_host_) {
      if (monitor.is_host_task(command)) tasks[thread] = command;
    }
    for (const auto& [thread, wait] : monitor.waits_) {
      if (!tasks.contains(thread)) add_thread(thread).must_be_told = true;
    }
    for (const auto& [command, pending] : monitor.ordering_.pending()) {
      commands_[command] = graph_.vertices.size();
      graph_.vertices.push_back({monitor.describe(command), {}, "", false});
    }
    for (const auto& [thread, task] : tasks) threads_[thread] = commands_.at(task);
  }

  WaitForGraph build() {
    for (const auto& [command, pending] : monitor_.ordering_.pending()) link_command(command, pending);
    for (const auto& [thread, wait] : monitor_.waits_) link_wait(threads_.at(thread), wait);
    return std::move(graph_);
  }

 private:
  WaitForGraph::Vertex& add_thread(ThreadId thread) {
    threads_[thread] = graph_.vertices.size();
    graph_.vertices.push_back(
        {monitor_.name_of(Named::thread, index_of(thread)),
         {},
         monitor_.sees_device_ ? "has ended, or is stuck inside a call" : "is outside the runtime",
         false});
    return graph_.vertices.back();
  }

  void link_to_thread(std::size_t from, ThreadId thread, std::string relation) {
    if (!threads_.contains(thread)) add_thread(thread);
    graph_.vertices[from].edges.push_back({threads_.at(thread), std::move(relation)});
  }

  void link_to_commands(std::size_t from, const CommandSet& commands, const std::string& relation) {
    for (const CommandId command : commands) {
      if (commands_.contains(command))
        graph_.vertices[from].edges.push_back({commands_.at(command), relation});
    }
  }

  void link_command(CommandId command, const Ordering::Pending& pending) {
    const std::size_t vertex = commands_.at(command);
    const char* const unstarted = monitor_.sees_device_
                                      ? "is ready, but nothing starts it"
                                      : "waits only for the device, or for the runtime to start it";
    graph_.vertices[vertex].dead_end = pending.started ? "has started and does not finish" : unstarted;
    constexpr std::size_t most_causes_told = 4;
    const bool is_cause = pending.must_follow.empty() && (!pending.started || monitor_.is_host_task(command));
    graph_.vertices[vertex].must_be_told = is_cause && ++causes_ <= most_causes_told;
    graph_.may_go_on |= !monitor_.sees_device_ && is_cause && !pending.started;
    link_to_commands(vertex, pending.must_follow, "must follow");
    const auto holder = monitor_.on_host_.find(command);
    if (holder != monitor_.on_host_.end() && !monitor_.is_host_task(command))
      link_to_thread(vertex, holder->second, "is held by");
  }

  void link_wait(std::size_t vertex, const Blocked& wait) {
    const std::string waiting = monitor_.describe(wait);
    std::string ending = monitor_.sees_device_ ? ", and nothing wakes it though all that it needs is complete"
                                               : ", and needs only the device or the runtime to go on";
    if (!is_meant_to_block(wait.kind)) ending = "";
    if (wait.kind == Wait::Kind::flag) ending = ", which nobody has set";
    if (wait.kind == Wait::Kind::channel) ending = ", on which nobody sends";
    graph_.vertices[vertex].dead_end = waiting + ending;
    link_to_commands(vertex, wait.needs, waiting + " for");
    if (wait.kind == Wait::Kind::submit) link_to_commands(vertex, {CommandId{wait.object}}, waiting + " of");
    if (wait.kind == Wait::Kind::accessor) link_to_commands(vertex, {CommandId{wait.object}}, waiting);
    if (wait.kind == Wait::Kind::lock && monitor_.lock_owners_.contains(wait.object)) {
      link_to_thread(vertex, monitor_.lock_owners_.at(wait.object), waiting + ", held by");
    }
    graph_.may_go_on |=
        !monitor_.sees_device_ && !is_programs_own(wait.kind) && graph_.vertices[vertex].edges.empty();
  }

  const Monitor& monitor_;
  WaitForGraph graph_;
  std::size_t causes_ = 0;
  std::map<ThreadId, std::size_t> threads_;
  std::map<CommandId, std::size_t> commands_;
};

std::vector<WaitForGraph::Vertex> Monitor::sketch() const {
  const Sketch drawn = sketcher_ ? sketcher_() : Sketch{};
  std::vector<WaitForGraph::Vertex> vertices;
  std::map<std::uint64_t, std::size_t> places;
  for (const Sketch::Node& node : drawn.nodes) {
    places[node.id] = vertices.size();
    std::string subject = node.command == CommandId::none ? "" : describe(node.command);
    if (node.buffer) subject = name_of(Named::buffer, index_of(*node.buffer));
    vertices.push_back({subject + (subject.empty() || node.text.empty() ? "" : ": ") + node.text});
  }
  for (const Sketch::Edge& edge : drawn.edges) {
    if (places.contains(edge.to))
      vertices[places.at(edge.from)].edges.push_back({places.at(edge.to), edge.relation});
  }
  return vertices;
}

WaitForGraph Monitor::wait_for_graph() const {
  WaitForGraph graph = GraphBuilder(*this).build();
  graph.schedulers_own = sketch();
  return graph;
}

}  // namespace dagwright::rules
