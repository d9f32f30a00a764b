#include "declared_names.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "../write/naming.hpp"
#include "dagwright/formats/yaml.hpp"

namespace dagwright::scenarios::importing {
namespace {

constexpr std::size_t max_total_bytes = std::size_t{256} << 30;

/// The driver stages a pageable copy that does not block, which makes it a pinned one.
const char* host_place(MemoryKind kind, const TimedCommand& copy) {
  return kind == MemoryKind::pageable && blocks_its_caller(copy) ? "pageable" : "pinned";
}

}  // namespace

DeclaredNames::DeclaredNames(const Timeline& timeline, const Costs& costs)
    : timeline_(timeline), costs_(costs), devices_(timeline.devices) {
  for (const TracedOperation& operation : timeline.trace.operations) {
    if (operation.between_devices) devices_ = std::max(devices_, 2U);
  }
  name_queues();
  name_kernels();
  size_memory();
}

void DeclaredNames::name_queues() {
  writing::Stems stems;
  for (const Timeline::Stream& stream : timeline_.streams) {
    const std::string device = timeline_.devices > 1 ? fmt::format("gpu{}_", stream.device) : "";
    queues_.push_back(stems.take(fmt::format("{}stream{}", device, stream.key.id)));
  }
}

/// In order of first use, so that the names do not depend on the order of the trace's records.
void DeclaredNames::name_kernels() {
  writing::Stems stems;
  kernels_.resize(timeline_.trace.kernel_names.size());
  for (const TimedCommand& command : timeline_.commands) {
    const std::uint32_t kernel = command.traced->kernel;
    if (command.traced->kind == OperationKind::kernel && kernels_[kernel].empty())
      kernels_[kernel] = stems.take(writing::short_name(timeline_.trace.kernel_names[kernel]));
  }
}

void DeclaredNames::size_memory() {
  for (const TimedCommand& command : timeline_.commands) {
    if (command.traced->kind == OperationKind::kernel) continue;
    const std::size_t bytes = costs_.bytes_of(*command.traced);
    const auto hold = [&](const Memory& memory) {
      memory_[memory.name] = {std::max(memory_[memory.name].first, bytes), memory.place};
    };
    hold(target_of(command));
    if (command.traced->kind == OperationKind::copy) hold(source_of(command));
  }
  const auto total_bytes = [&] {
    return std::accumulate(memory_.begin(), memory_.end(), std::size_t{0},
                           [&](std::size_t sum, const auto& memory) {
                             return sum + std::min(memory.second.first, most_bytes_);
                           });
  };
  most_bytes_ = max_total_bytes;
  while (total_bytes() > max_total_bytes) most_bytes_ /= 2;
}

/// Nothing writes a source, so streams can share it.
DeclaredNames::Memory DeclaredNames::source_of(const TimedCommand& copy) const {
  if (copy.traced->from != MemoryKind::device) {
    const std::string place = host_place(copy.traced->from, copy);
    const bool is_staged = copy.traced->from == MemoryKind::pageable && !blocks_its_caller(copy);
    return {is_staged ? "staged_source" : place + "_source", place};
  }
  const std::uint32_t device = timeline_.streams[copy.stream].device;
  return {fmt::format("gpu{}_source", device), std::to_string(device)};
}

/// Each stream has its own, or the scenario would race.
DeclaredNames::Memory DeclaredNames::target_of(const TimedCommand& transfer) const {
  const std::string& queue = queues_[transfer.stream];
  if (transfer.traced->to != MemoryKind::device) {
    const char* const place = host_place(transfer.traced->to, transfer);
    return {fmt::format("{}_{}", queue, place), place};
  }
  const std::uint32_t device = timeline_.streams[transfer.stream].device;
  if (transfer.traced->between_devices) return {queue + "_peer", std::to_string((device + 1) % devices_)};
  return {queue + "_memory", std::to_string(device)};
}

std::string DeclaredNames::operation(const TimedCommand& command) const {
  if (command.traced->kind == OperationKind::kernel) return "kernel: " + kernel(command);
  const std::size_t bytes = std::min(costs_.bytes_of(*command.traced), most_bytes_);
  if (command.traced->kind == OperationKind::fill)
    return fmt::format("fill: {}, bytes: {}", target_of(command).name, bytes);
  return fmt::format("copy: {}, to: {}, bytes: {}", source_of(command).name, target_of(command).name, bytes);
}

std::string DeclaredNames::text() const {
  std::string text = devices_ > 1 ? fmt::format("devices: {}\nshared_context: true\n", devices_) : "";
  text += "queues:\n";
  for (std::uint32_t stream = 0; stream < queues_.size(); ++stream) {
    const std::string device =
        devices_ > 1 ? fmt::format(", device: {}", timeline_.streams[stream].device) : "";
    text += fmt::format("  {}: {{in_order: true{}}}\n", queues_[stream], device);
  }
  if (!memory_.empty()) text += "memory:\n";
  for (const auto& [name, memory] : memory_)
    text += fmt::format("  {}: {{size: {}, place: {}}}\n", name, std::min(memory.first, most_bytes_),
                        memory.second);
  std::map<std::string_view, std::string_view> kernels;
  for (std::size_t kernel = 0; kernel < kernels_.size(); ++kernel)
    kernels.emplace(kernels_[kernel], timeline_.trace.kernel_names[kernel]);
  if (!kernels.empty()) text += "kernels:\n";
  for (const auto& [name, signature] : kernels)
    text += fmt::format("  {}: {{description: {}}}\n", name, formats::yaml_quoted(signature));
  return text;
}

}  // namespace dagwright::scenarios::importing
