#include "step_writer.hpp"

#include <fmt/format.h>

#include <iterator>

#include "dagwright/formats/expression.hpp"
#include "dagwright/formats/files.hpp"

namespace dagwright::scenarios::writing {
namespace {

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
    if (shape.kind == Shape::Kind::first_launch)
      return line(indent, fmt::format("{}   # the first launch of {}", work, shape.keys));
    if (amounts.work_ns != 0) line(indent, work);
    const std::string comment = shape.comment.empty() ? "" : "   # " + shape.comment;
    if (shape.kind != Shape::Kind::untimed) {
      const std::string time =
          scaled(amounts.kernel_ns, shape.kind == Shape::Kind::kernel ? "kernel" : "host");
      const std::string stall = amounts.stall_ns != 0 ? " + " + scaled(amounts.stall_ns, "stall") : "";
      line(indent, fmt::format("{{{}, time: {}{}}}{}", shape.keys, time, stall, comment));
    } else if (amounts.queries > 1) {
      line(indent, fmt::format("{{repeat: {}, do: [{{{}}}]}}", amounts.queries, shape.keys));
      ++scenario_.steps;
    } else {
      line(indent, fmt::format("{{{}}}{}", shape.keys, comment));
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
  constexpr std::size_t max_steps = 1'000'000;
  if (scenario.text.size() <= formats::max_yaml_bytes && scenario.steps <= max_steps) return;
  fail(place, fmt::format("even with its repetition folded, it makes a scenario above the limit of {} MiB "
                          "or {} steps; take a shorter run",
                          formats::max_yaml_bytes >> 20, max_steps));
}

}  // namespace

void ShapedSteps::add(Shape shape, const Amounts& amounts, std::ptrdiff_t variety) {
  const auto [number, is_new] =
      numbers.try_emplace(fmt::format("{} {} {}", variety, shape.keys, shape.comment), shapes.size());
  if (is_new) shapes.push_back(std::move(shape));
  steps.push_back({number->second, amounts});
}

std::string thread_name(std::uint32_t thread) {
  return thread == 0 ? "main" : fmt::format("thread{}", thread + 1);
}

void write_thread(std::uint32_t thread, const ShapedSteps& shaped, const formats::Place& source,
                  WrittenScenario& scenario) {
  scenario.text += fmt::format("  {}:\n", thread_name(thread));
  // The first step stays out of any loop, whose mean would move some of the later gaps before it.
  const std::span<const FlatStep> steps = shaped.steps;
  for (const auto part : {steps.first(1), steps.subspan(1)})
    StepWriter(shaped.shapes, scenario).write(fold(part), 4);
  require_loadable(scenario, source);
}

}  // namespace dagwright::scenarios::writing
