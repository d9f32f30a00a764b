#include "scenario_writer.hpp"

#include <fmt/format.h>

#include "dagwright/formats/yaml.hpp"
#include "step_shapes.hpp"

namespace dagwright::scenarios::importing {
namespace {

constexpr std::string_view params = R"(params:
  host_percent: 100     # scales the host's time outside the driver's usual call costs
  kernel_percent: 100   # scales the kernels' times, which leave out up to 1 us of start-up that the model adds
  stall_percent: 100    # scales the time that a stream stood still for no recorded reason
)";

}  // namespace

writing::WrittenScenario write_scenario(const Timeline& timeline, const Costs& costs, const Plan& plan,
                                        const std::string& description) {
  const DeclaredNames names(timeline, costs);
  writing::WrittenScenario scenario{fmt::format("format: 1\ndescription: {}\n{}{}threads:\n",
                                                formats::yaml_quoted(description), params, names.text())};
  for (std::uint32_t thread = 0; thread < plan.size(); ++thread) {
    writing::write_thread(thread, shape_steps(timeline, names, plan, thread), timeline.trace.place, scenario);
  }
  return scenario;
}

}  // namespace dagwright::scenarios::importing
