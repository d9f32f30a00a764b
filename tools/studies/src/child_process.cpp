#include "child_process.hpp"

#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "dagwright/formats/place.hpp"

namespace dagwright::studies {
namespace {

namespace fs = std::filesystem;
using Ending = RecordedRun::Ending;

/// Holds back the signals that end the wait for a child, so that they can be waited for.
class HeldSignals {
 public:
  HeldSignals() {
    sigemptyset(&held_);
    for (const int signal : {SIGCHLD, SIGINT, SIGTERM}) sigaddset(&held_, signal);
    pthread_sigmask(SIG_BLOCK, &held_, &before);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before, nullptr); }

  /// Waits briefly for one, and says whether it asks this process to stop.
  bool asked_to_stop() const {
    constexpr timespec briefly{0, 50'000'000};
    const int signal = sigtimedwait(&held_, nullptr, &briefly);
    return signal == SIGINT || signal == SIGTERM;
  }

  sigset_t before{};

 private:
  sigset_t held_{};
};

std::vector<char*> null_terminated(std::vector<std::string>& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  return pointers;
}

pid_t start(std::vector<std::string> words, const Environment& environment, const sigset_t& mask,
            bool output_to_errors) {
  const std::vector<char*> arguments = null_terminated(words);
  std::vector<std::string> variables;
  for (const auto& [name, value] : environment) variables.push_back(fmt::format("{}={}", name, value));

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &mask);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output_to_errors) posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, &attributes, arguments.data(),
                                 null_terminated(variables).data());
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0)
    fail(formats::Place::named(words[0]), "cannot be run: " + std::generic_category().message(error));
  return child;
}

/// A launcher or a script leaves the program itself among its descendants.
void kill_tree(pid_t process) {
  std::vector<pid_t> children;
  std::error_code ignored;
  for (const auto& task : fs::directory_iterator(fmt::format("/proc/{}/task", process), ignored)) {
    std::ifstream list(task.path() / "children");
    for (pid_t child = 0; list >> child;) children.push_back(child);
  }
  kill(process, SIGKILL);
  for (const pid_t child : children) kill_tree(child);
}

}  // namespace

Environment own_environment() {
  Environment environment;
  for (char* const* variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (const std::size_t equals = text.find('='); equals != std::string_view::npos)
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return environment;
}

RecordedRun run_recorded(const std::vector<std::string>& command_line, const Environment& environment,
                         const RecordOptions& options) {
  using Clock = std::chrono::steady_clock;
  const HeldSignals signals;
  const pid_t child = start(command_line, environment, signals.before, options.output_to_errors);
  const Clock::time_point started_at = Clock::now();
  int status = 0;
  while (waitpid(child, &status, WNOHANG) == 0) {
    const bool interrupted = signals.asked_to_stop();
    if (!interrupted &&
        std::chrono::nanoseconds(Clock::now() - started_at).count() < options.budget_ns.value_or(INT64_MAX))
      continue;
    // Ctrl-C has reached the program too, which is given a moment to say who waits for whom.
    constexpr int moments = 6;
    for (int moment = 0; interrupted && moment < moments; ++moment) signals.asked_to_stop();
    kill_tree(child);
    waitpid(child, nullptr, 0);
    return {interrupted ? Ending::interrupted : Ending::out_of_budget};
  }
  if (WIFSIGNALED(status)) return {Ending::failed, fmt::format("was ended by signal {}", WTERMSIG(status))};
  if (WEXITSTATUS(status) != 0)
    return {Ending::failed, fmt::format("exited with code {}", WEXITSTATUS(status))};
  return {Ending::completed};
}

}  // namespace dagwright::studies
