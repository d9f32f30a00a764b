#include "device_clock.hpp"

#include <algorithm>

namespace dagwright {

void move_to_host_clock(std::vector<Stamp*> stamps) {
  constexpr double drift = 200e-6;
  if (stamps.empty()) return;
  std::ranges::sort(stamps,
                    [](const Stamp* one, const Stamp* other) { return one->time_ns < other->time_ns; });
  // Offsets are taken from the first, so that a double holds them exactly.
  const Nanoseconds first_offset_ns = stamps[0]->asked_at_ns - stamps[0]->time_ns;
  std::vector<double> offsets_ns;
  offsets_ns.reserve(stamps.size());
  for (const Stamp* const stamp : stamps)
    offsets_ns.push_back(static_cast<double>(stamp->asked_at_ns - stamp->time_ns - first_offset_ns));
  const auto spread = [&](std::size_t from, std::size_t to) {
    const auto apart_ns = static_cast<double>(std::abs(stamps[to]->time_ns - stamps[from]->time_ns));
    offsets_ns[to] = std::max(offsets_ns[to], offsets_ns[from] - drift * apart_ns);
  };
  for (std::size_t index = 1; index < stamps.size(); ++index) spread(index - 1, index);
  for (std::size_t index = stamps.size() - 1; index > 0; --index) spread(index, index - 1);
  for (std::size_t index = 0; index < stamps.size(); ++index)
    stamps[index]->time_ns += first_offset_ns + static_cast<Nanoseconds>(offsets_ns[index]);
}

}  // namespace dagwright
