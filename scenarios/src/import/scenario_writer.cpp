// Lays a traced stream out as one thread's steps. The time inside host calls is left to the cost model or
// the real driver; the time between them becomes `work`.

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/yaml.hpp"
#include "trace.hpp"

namespace dagwright::scenarios {
namespace {

using formats::exact_time;
using Kind = TracedOperation::Kind;

/// "void at::native::reduce_kernel<512>(int)" gives "reduce_kernel".
std::string short_name(std::string_view signature) {
  constexpr std::size_t longest = 48;
  std::string name;
  int depth = 0;
  for (const char letter : signature) {
    if (letter == '<' || letter == '(') ++depth;
    if (depth <= 0) name += letter;
    if (letter == '>' || letter == ')') --depth;
  }
  name.erase(0, name.find_last_of(": ") + 1);
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '_'; });
  return name.empty() ? "kernel" : name.substr(0, longest);
}

class ScenarioWriter {
 public:
  explicit ScenarioWriter(const Trace& trace) : trace_(trace), next_wait_(trace.waits.begin()) {}

  ImportedTrace write() {
    Nanoseconds device_end_ns = trace_.operations.front().on_device.end_ns;
    for (const TracedOperation& operation : trace_.operations) {
      if (operation.call) {
        write_waits_before(operation.call->begin_ns);
        pass_call(*operation.call, stall_of(operation, device_end_ns));
      } else {
        ++result_.queued_before_recording;
        if (!host_ns_) host_ns_ = operation.on_device.begin_ns;
      }
      write_operation(operation);
      device_end_ns = std::max(device_end_ns, operation.on_device.end_ns);
    }
    write_waits_before(device_end_ns);
    result_.device_span_ns = device_end_ns - trace_.operations.front().on_device.begin_ns;
    result_.scenario = text();
    return std::move(result_);
  }

 private:
  /// A call that takes far longer than a launch while the device stands idle is loading a module or the like,
  /// which no model charges for.
  static Nanoseconds stall_of(const TracedOperation& operation, Nanoseconds device_idle_from_ns) {
    constexpr Nanoseconds longest_plain_call_ns = 50'000;
    const Nanoseconds stall_ns = std::min(operation.call->end_ns, operation.on_device.begin_ns) -
                                 std::max(operation.call->begin_ns, device_idle_from_ns);
    return stall_ns > longest_plain_call_ns
               ? std::min(operation.call->end_ns, operation.on_device.begin_ns) - operation.call->begin_ns
               : 0;
  }

  void pass_call(Interval call, Nanoseconds stall_ns = 0) {
    const Nanoseconds work_ns = call.begin_ns + stall_ns - host_ns_.value_or(call.end_ns);
    if (work_ns > 0) steps_.push_back("work: " + exact_time(work_ns));
    host_ns_ = std::max(host_ns_.value_or(call.end_ns), call.end_ns);
  }

  /// The trace does not say what a wait was for, but it cannot have been for work that was still running when
  /// it returned.
  void write_waits_before(Nanoseconds time_ns) {
    for (; next_wait_ != trace_.waits.end() && next_wait_->begin_ns < time_ns; ++next_wait_) {
      std::size_t complete = awaited_;
      // The host's and the device's clocks are aligned only to a few microseconds.
      constexpr Nanoseconds clock_skew_ns = 5'000;
      while (complete < step_of_operation_.size() &&
             trace_.operations[complete].on_device.end_ns <= next_wait_->end_ns + clock_skew_ns)
        ++complete;
      if (complete == awaited_) continue;
      pass_call(*next_wait_);
      if (complete == step_of_operation_.size()) {
        steps_.emplace_back("wait: stream");
      } else {
        steps_[step_of_operation_[complete - 1]] += fmt::format(", event: e({})", result_.waits);
        steps_.push_back(fmt::format("wait: e({})", result_.waits));
      }
      awaited_ = complete;
      ++result_.waits;
    }
  }

  void write_operation(const TracedOperation& operation) {
    step_of_operation_.push_back(steps_.size());
    const std::size_t bytes = std::max<std::size_t>(operation.bytes, 1);
    if (operation.kind == Kind::kernel) {
      ++result_.kernels;
      steps_.push_back(fmt::format("kernel: {}, time: {}", kernel_named(operation.name),
                                   exact_time(operation.on_device.end_ns - operation.on_device.begin_ns)));
    } else if (operation.kind == Kind::fill) {
      ++result_.fills;
      steps_.push_back(
          fmt::format("fill: {}, bytes: {}", memory_for(MemoryKind::device, "target", bytes), bytes));
    } else {
      ++result_.copies;
      const std::string from = memory_for(operation.from, "source", bytes);
      steps_.push_back(
          fmt::format("copy: {}, to: {}, bytes: {}", from, memory_for(operation.to, "target", bytes), bytes));
    }
  }

  const std::string& kernel_named(const std::string& full_name) {
    const auto [kernel, is_new] = kernels_.try_emplace(full_name);
    if (is_new) {
      const std::string stem = short_name(full_name);
      const std::size_t uses = ++stems_[stem];
      kernel->second = uses == 1 ? stem : fmt::format("{}.{}", stem, uses);
      kernel_lines_ +=
          fmt::format("  {}: {{description: {}}}\n", kernel->second, formats::yaml_quoted(full_name));
    }
    return kernel->second;
  }

  std::string memory_for(MemoryKind kind, std::string_view role, std::size_t bytes) {
    const char* const place = kind == MemoryKind::device   ? "0"
                              : kind == MemoryKind::pinned ? "pinned"
                                                           : "pageable";
    std::string name = fmt::format("{}_{}", kind == MemoryKind::device ? "device" : place, role);
    memory_[name] = {std::max(memory_[name].first, bytes), place};
    return name;
  }

  std::string text() const {
    std::string text =
        fmt::format("format: 1\ndescription: {}\nqueues:\n  stream: {{in_order: true}}\n",
                    formats::yaml_quoted(fmt::format("Imported from {}, where the device was active for {}.",
                                                     trace_.file_name, exact_time(result_.device_span_ns))));
    if (!memory_.empty()) text += "memory:\n";
    for (const auto& [name, memory] : memory_)
      text += fmt::format("  {}: {{size: {}, place: {}}}\n", name, memory.first, memory.second);
    if (!kernels_.empty()) text += "kernels:\n" + kernel_lines_;
    text += "threads:\n  main:\n";
    for (const std::string& step : steps_) text += "    - {" + step + "}\n";
    return text;
  }

  const Trace& trace_;
  std::vector<Interval>::const_iterator next_wait_;
  ImportedTrace result_;
  std::optional<Nanoseconds> host_ns_;  ///< How far the steps have accounted for the host's time.
  std::vector<std::string> steps_;
  std::vector<std::size_t> step_of_operation_;
  std::size_t awaited_ = 0;  ///< The operations that a wait has already covered.
  std::map<std::string, std::string> kernels_;
  std::map<std::string, std::size_t> stems_;
  std::string kernel_lines_;
  std::map<std::string, std::pair<std::size_t, const char*>> memory_;
};

}  // namespace

ImportedTrace write_scenario(const Trace& trace) { return ScenarioWriter(trace).write(); }

}  // namespace dagwright::scenarios
