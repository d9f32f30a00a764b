#include "trace.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "dagwright/formats/expression.hpp"

namespace dagwright::scenarios::importing {
namespace {

constexpr std::size_t max_records = 20'000'000;
constexpr std::size_t max_kernel_names = 100'000;
/// Leaves room to scale the longest gap up before it meets the format's limit.
constexpr Nanoseconds max_extent_ns = formats::max_time_ns / 4;

CallKind kind_of(std::string_view function) {
  constexpr auto by_part = std::to_array<std::pair<std::string_view, CallKind>>({
      {"EventQuery", CallKind::query},
      {"StreamQuery", CallKind::query},
      {"GraphLaunch", CallKind::graph_launch},
      {"StreamSynchronize", CallKind::stream_sync},
      {"EventSynchronize", CallKind::event_sync},
      {"Synchronize", CallKind::device_sync},
      {"StreamWaitEvent", CallKind::stream_wait},
      {"Graph", CallKind::other},
      {"EventRecord", CallKind::event_record},
      {"Async", CallKind::other},
      {"Memcpy", CallKind::synchronous_copy},
      {"Free", CallKind::free},
  });
  const auto* const found =
      std::ranges::find_if(by_part, [&](const auto& rule) { return function.contains(rule.first); });
  return found != by_part.end() ? found->second : CallKind::other;
}

}  // namespace

TracedCall TracedCall::named(std::string_view function) {
  return {kind_of(function), function.starts_with("cu") && !function.starts_with("cuda")};
}

void Trace::add(const TracedOperation& operation) {
  admit(operation.on_device);
  operations.push_back(operation);
}

void Trace::add(const TracedCall& call) {
  admit(call.on_host);
  calls.push_back(call);
}

void Trace::admit(Interval interval) {
  if (operations.size() + calls.size() == max_records) {
    fail(place, fmt::format("the trace has more than the limit of {} calls and device operations; profile a "
                            "shorter stretch",
                            max_records));
  }
  const Interval so_far = extent_.value_or(interval);
  extent_ = {std::min(so_far.begin_ns, interval.begin_ns), std::max(so_far.end_ns, interval.end_ns)};
  if (extent_->length_ns() > max_extent_ns) fail(place, "the trace lasts longer than the limit of 6 hours");
}

std::uint32_t Trace::kernel_named(std::string_view name) {
  if (const auto known = kernels_.find(name); known != kernels_.end()) return known->second;
  if (kernels_.size() == max_kernel_names)
    fail(place, fmt::format("the trace has more than the limit of {} kernel names", max_kernel_names));
  kernel_names.emplace_back(name);
  return kernels_.emplace(name, kernels_.size()).first->second;
}

const TracedSync* Trace::sync_of(const TracedCall& call) const {
  const auto found = syncs.find({call.process, call.correlation});
  return found != syncs.end() && call.correlation != no_correlation ? &found->second : nullptr;
}

}  // namespace dagwright::scenarios::importing
