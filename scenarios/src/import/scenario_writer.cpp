#include "scenario_writer.hpp"

#include <fmt/format.h>

#include <iterator>

#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/yaml.hpp"
#include "step_shapes.hpp"

namespace dagwright::scenarios::importing {
namespace {

constexpr std::string_view params = R"(params:
  host_percent: 100     # scales the host's time outside the driver's usual call costs
  kernel_percent: 100   # scales the kernels' times, which leave out up to 1 us of start-up that the model adds
  stall_percent: 100    # scales the time that a stream stood still for no recorded reason
)";

std::string scaled(Nanoseconds time_ns, std::string_view param) {
  return fmt::format("{} * {}_percent / 100", formats::exact_time(time_ns), param);
}

class StepWriter {
 public:
  StepWriter(const std::vector<Shape>& shapes, WrittenScenario& scenario)
      : shapes_(shapes), scenario_(scenario) {}

  void write(const std::vector<FoldedStep>& steps, std::size_t indent) {
    for (const auto& [step, rounds, body] : steps) {
      if (body.empty()) {
        write(shapes_[step.shape], step.amounts, indent);
        continue;
      }
      line(indent, fmt::format("repeat: {}\n{:{}}do:", rounds, "", indent + 2));
      write(body, indent + 4);
    }
  }

 private:
  void write(const Shape& shape, const Amounts& amounts, std::size_t indent) {
    const std::string work = fmt::format("{{work: {}}}", scaled(amounts.work_ns, "host"));
    if (shape.kind == PlannedStep::Kind::first_launch)
      return line(indent, fmt::format("{}   # the first launch of {}", work, shape.keys));
    if (amounts.work_ns != 0) line(indent, work);
    if (shape.is_kernel) {
      const std::string stall = amounts.stall_ns != 0 ? " + " + scaled(amounts.stall_ns, "stall") : "";
      line(indent, fmt::format("{{{}, time: {}{}}}", shape.keys, scaled(amounts.kernel_ns, "kernel"), stall));
    } else if (amounts.queries > 1) {
      line(indent, fmt::format("{{repeat: {}, do: [{{{}}}]}}", amounts.queries, shape.keys));
      ++scenario_.steps;
    } else {
      line(indent, fmt::format("{{{}}}", shape.keys));
    }
  }

  void line(std::size_t indent, const std::string& step) {
    fmt::format_to(std::back_inserter(scenario_.text), "{:{}}- {}\n", "", indent, step);
    ++scenario_.steps;
  }

  const std::vector<Shape>& shapes_;
  WrittenScenario& scenario_;
};

/// With half the steps that the format allows, the file also stays within its limit on values.
void require_loadable(const WrittenScenario& scenario, const formats::Place& place) {
  constexpr std::size_t max_bytes = std::size_t{64} << 20;
  constexpr std::size_t max_steps = 1'000'000;
  if (scenario.text.size() <= max_bytes && scenario.steps <= max_steps) return;
  fail(place,
       fmt::format("even with its repetition folded, the trace makes a scenario above the limit of {} MiB "
                   "or {} steps; profile a shorter stretch",
                   max_bytes >> 20, max_steps));
}

}  // namespace

WrittenScenario write_scenario(const Timeline& timeline, const Costs& costs, const Plan& plan,
                               const std::string& description) {
  const DeclaredNames names(timeline, costs);
  WrittenScenario scenario{fmt::format("format: 1\ndescription: {}\n{}{}threads:\n",
                                       formats::yaml_quoted(description), params, names.text())};
  for (std::uint32_t thread = 0; thread < plan.size(); ++thread) {
    const ShapedSteps shaped = shape_steps(timeline, names, plan, thread);
    scenario.text += fmt::format("  {}:\n", thread_name(thread));
    // The first step stays out of any loop, whose mean would move some of the later gaps before it.
    const std::span<const FlatStep> steps = shaped.steps;
    for (const auto part : {steps.first(1), steps.subspan(1)})
      StepWriter(shaped.shapes, scenario).write(fold(part), 4);
    require_loadable(scenario, timeline.trace.place);
  }
  return scenario;
}

}  // namespace dagwright::scenarios::importing
