#include "early_launch.hpp"

namespace dagwright::hw::cuda {

std::optional<std::string> prepare_for_early_launch(std::string ptx, std::string_view entry) {
  // Loads that assume memory never changes may be moved above the wait, or served from a cache that it does
  // not refresh. A kernel that already controls its launch is left to do so.
  for (const std::string_view risk : {".nc", "ldu.", ".const", "tex.", "tld4.", "suld.", "griddepcontrol"}) {
    if (ptx.find(risk) != std::string::npos) return std::nullopt;
  }
  const std::size_t body = ptx.find("\n{\n", ptx.find(".entry " + std::string(entry) + "("));
  if (body == std::string::npos) return std::nullopt;
  return ptx.insert(body + 3, "\tgriddepcontrol.wait;\n\tgriddepcontrol.launch_dependents;\n");
}

}  // namespace dagwright::hw::cuda
