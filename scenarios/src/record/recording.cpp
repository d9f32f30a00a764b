#include "dagwright/scenarios/recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "dagwright/error.hpp"
#include "dagwright/formats/yaml.hpp"
#include "dagwright/scenarios/scenario.hpp"
#include "recorded_program.hpp"

namespace dagwright::scenarios {
namespace recording {
namespace {

constexpr std::string_view params = R"(params:
  host_percent: 100     # scales the host's time outside the runtime, host tasks included
  kernel_percent: 100   # scales the kernels' times
)";

/// Spells one thread's steps.
class Speller {
 public:
  Speller(const RecordedProgram& program, const std::vector<RecordedStep>& steps) : program_(program) {
    each(steps, [&](const RecordedStep& step) {
      for (const CommandId earlier : step.after) ++events_[earlier].uses_left;
      if (step.subject != step.command) ++events_[step.subject].uses_left;
    });
    each(steps, [&](const RecordedStep& step) { spell(step); });
  }

  writing::ShapedSteps shaped;

 private:
  struct Event {
    std::size_t uses_left = 0;
    std::size_t number = 0;
  };

  static void each(const std::vector<RecordedStep>& steps, const auto& visit) {
    for (const RecordedStep& step : steps) {
      visit(step);
      std::for_each(step.then.begin(), step.then.end(), visit);
    }
  }

  std::string bind(CommandId command) {
    return fmt::format("e({})", events_[command].number = numbers_.take());
  }

  std::string use(CommandId command) {
    Event& event = events_[command];
    if (--event.uses_left == 0) numbers_.give_back(event.number);
    return fmt::format("e({})", event.number);
  }

  void spell(const RecordedStep& step) {
    std::string keys = step.keys;
    std::vector<std::string> after;
    after.reserve(step.after.size());
    for (const CommandId earlier : step.after) after.push_back(use(earlier));
    if (!after.empty()) keys += fmt::format(", after: [{}]", fmt::join(after, ", "));
    if (step.subject != CommandId::none) {
      keys += step.subject == step.command ? bind(step.subject) : use(step.subject);
    } else if (step.command != CommandId::none && events_.contains(step.command)) {
      keys += ", event: " + bind(step.command);
    }
    const bool is_timed = step.kind != writing::Shape::Kind::untimed;
    shaped.add({step.kind, keys, comment_for(step.place)},
               {step.work_ns, is_timed ? program_.time_ns(step.command) : 0});
  }

  /// The file's name and the line, with nothing that could end a comment or be bad UTF-8.
  std::string comment_for(std::uint32_t place) const {
    std::string comment = std::filesystem::path(program_.text(place)).filename();
    std::ranges::replace_if(comment, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
    return comment;
  }

  const RecordedProgram& program_;
  std::unordered_map<CommandId, Event> events_;
  writing::LowestNumbers numbers_;
};

}  // namespace
}  // namespace recording

Recording read_recording(const std::string& journal_path, const std::string& program) {
  const formats::Place place = formats::Place::named(program);
  const recording::RecordedProgram recorded(journal_path, place);
  Recording result{.commands = recorded.commands(), .hung = recorded.hung(), .unseen = recorded.unseen()};
  if (recorded.is_empty()) return result;

  writing::WrittenScenario written{
      fmt::format("# {}\nformat: 1\ndescription: {}\n{}{}threads:\n", fmt::join(result.unseen, "\n# "),
                  formats::yaml_quoted(fmt::format("Recorded from {}{}.",
                                                   std::filesystem::path(program).filename().string(),
                                                   result.hung ? ", which hung" : "")),
                  recording::params, recorded.declarations())};
  for (const auto& [number, steps] : recorded.threads()) {
    if (!steps.empty())
      write_thread(static_cast<std::uint32_t>(result.threads++), recording::Speller(recorded, steps).shaped,
                   place, written);
  }
  // A program may have more queues, threads or storage than a scenario may.
  parse_scenario({"the scenario of " + program, written.text});
  result.scenario = std::move(written.text);
  result.steps = written.steps;
  return result;
}

}  // namespace dagwright::scenarios
