#include "dagwright/scheduling/start_thread.hpp"

#include <cstdio>
#include <cstdlib>
#include <system_error>
#include <utility>

namespace dagwright {

bool start_thread(Platform& platform, std::string name, std::function<void()> body,
                  std::vector<ThreadId>& group) {
  try {
    group.push_back(platform.spawn(std::move(name), std::move(body), ThreadRole::pooled));
    return true;
  } catch (const std::system_error& error) {
    if (!group.empty()) return false;
    std::fprintf(stderr, "dagwright: the runtime cannot start a thread that it needs: %s\n", error.what());
    std::abort();
  }
}

}  // namespace dagwright
