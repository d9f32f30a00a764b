#pragma once

#include <functional>
#include <string>
#include <vector>

#include "dagwright/seams/platform.hpp"

namespace dagwright {

/// Adds a thread to a group that shares some jobs, and returns whether the system allowed it. If not, the
/// jobs wait for the others. With no others they would wait for ever, so it says why and aborts.
bool start_thread(Platform& platform, std::string name, std::function<void()> body,
                  std::vector<ThreadId>& group);

}  // namespace dagwright
