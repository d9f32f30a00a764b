#pragma once

#include <functional>

namespace dagwright::studies {

/// Calls `work` once for each core that the process may use, all at once, and rethrows what escaped the first
/// that failed. `work` should then return soon: its argument says whether any has.
void on_all_cores(const std::function<void(const std::function<bool()>& failed)>& work);

}  // namespace dagwright::studies
