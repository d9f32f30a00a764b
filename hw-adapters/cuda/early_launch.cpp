#include "early_launch.hpp"

#include <cstdlib>

namespace dagwright::hw::gpu {

std::optional<std::string> prepare_for_early_launch(std::string ptx, std::string_view entry) {
  constexpr std::string_view target = "\n.target sm_";
  constexpr long first_that_can = 90;
  const std::size_t found = ptx.find(target);
  if (found == std::string::npos || std::strtol(&ptx[found + target.size()], nullptr, 10) < first_that_can)
    return std::nullopt;
  // Loads that assume memory never changes may be moved above the wait, or served from a cache that it does
  // not refresh. A kernel that already controls its launch is left to do so.
  for (const std::string_view risk : {".nc", "ldu.", ".const", "tex.", "tld4.", "suld.", "griddepcontrol"}) {
    if (ptx.contains(risk)) return std::nullopt;
  }
  const std::size_t body = ptx.find("\n{\n", ptx.find(".entry " + std::string(entry) + "("));
  if (body == std::string::npos) return std::nullopt;
  return ptx.insert(body + 3, "\tgriddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;\n");
}

}  // namespace dagwright::hw::gpu
