#include "device_process.hpp"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdio>
#include <map>
#include <system_error>
#include <utility>

#include "calibration/probe.hpp"

namespace dagwright::studies {
namespace {

/// Both ends are the same program, so it travels as its bytes.
struct Message {
  using Text = std::array<char, 4096>;
  enum class Kind : std::uint8_t { ready, result, bad_input, no_device };

  Kind kind{};
  Outcome outcome{};
  scenarios::PlayFigures figures;
  std::uint32_t physical_devices = 0;
  Text device_name{};
  Text explanation{};
  Text first_async_error{};

  static Text text_of(const std::string& text) {
    Text cut{};
    text.copy(cut.data(), cut.size() - 1);
    return cut;
  }
};
static_assert(std::is_trivially_copyable_v<Message>);

void send_to(int socket, const auto& message) { send(socket, &message, sizeof message, MSG_NOSIGNAL); }
bool receive_from(int socket, auto& message) {
  return recv(socket, &message, sizeof message, 0) == sizeof message;
}

struct Order {
  std::size_t trial = 0;
  DeviceProcess::Job job{};
};

RunResult carry_out(DeviceProcess::Job job, const scenarios::Scenario& scenario, Machine& machine) {
  if (job == DeviceProcess::Job::time) return run_once(scenario, machine);
  RunResult result;
  if (job == DeviceProcess::Job::bare_launches) {
    result.play.elapsed_ns = time_bare_launch(machine);
    return result;
  }
  rules::Timeline timeline;
  result = run_once(scenario, machine, false, &timeline);
  if (result.outcome == Outcome::completed) result.explanation = find_misorder(timeline).value_or("");
  return result;
}

/// Says `ready` before each run, so that opening the device is not held against the budget.
[[noreturn]] void serve(int socket, const std::vector<Trial>& trials) {
  std::map<std::tuple<std::uint32_t, bool, bool>, Machine> machines;
  for (Order order; receive_from(socket, order);) {
    Message message;
    try {
      const scenarios::Scenario& scenario = *trials[order.trial].scenario;
      OpenOptions options = options_for(scenario, trials[order.trial].machine);
      options.timed = order.job == DeviceProcess::Job::check_order;
      options.on_hang = [socket](const Hang& hang) {
        if (hang.kind != Hang::Kind::deadlock) return report_hang(hang);
        send_to(socket, Message{.kind = Message::Kind::result,
                                .outcome = Outcome::deadlock,
                                .explanation = Message::text_of(hang.explanation)});
      };
      const std::tuple shape(options.devices, options.shared_context, options.timed);
      if (!machines.contains(shape)) machines.emplace(shape, open(options));
      Machine& machine = machines.at(shape);
      machine.set_policy(options.policy, options.policy_options);
      send_to(socket, message);
      const RunResult result = carry_out(order.job, scenario, machine);
      message = {Message::Kind::result,
                 result.outcome,
                 result.play,
                 result.device.physical_devices,
                 Message::text_of(result.device.name),
                 Message::text_of(result.explanation),
                 Message::text_of(result.play.first_async_error)};
    } catch (const InputError& error) {
      message = {.kind = Message::Kind::bad_input, .explanation = Message::text_of(error.what())};
    } catch (const std::exception& error) {
      message = {.kind = Message::Kind::no_device, .explanation = Message::text_of(error.what())};
    }
    send_to(socket, message);
  }
  _exit(0);
}

}  // namespace

void DeviceProcess::start() {
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0)
    throw std::system_error(errno, std::generic_category(), "socketpair");
  const pid_t child = fork();
  if (child < 0) throw std::system_error(errno, std::generic_category(), "fork");
  close(ends[child == 0 ? 0 : 1]);
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    serve(ends[1], trials_);
  }
  child_ = child;
  socket_ = ends[0];
}

int DeviceProcess::stop() {
  int status = 0;
  if (child_ == 0) return status;
  kill(child_, SIGKILL);
  waitpid(std::exchange(child_, 0), &status, 0);
  close(socket_);
  return status;
}

RunResult DeviceProcess::run(std::size_t trial, Job job) {
  if (child_ == 0) start();
  send_to(socket_, Order{trial, job});
  Message message;
  bool answered = receive_from(socket_, message);
  if (answered && message.kind == Message::Kind::ready) {
    const Nanoseconds budget_ms = trials_[trial].machine.budget_ns.value() / 1'000'000;
    if (pollfd answer{socket_, POLLIN, 0};
        poll(&answer, 1, static_cast<int>(std::clamp<Nanoseconds>(budget_ms, 1, INT_MAX))) == 0) {
      stop();
      return unfinished_on_a_device();
    }
    answered = receive_from(socket_, message);
  }
  if (!answered) {
    const int status = stop();
    return {Outcome::device_error,
            "the run crashed, " +
                (WIFSIGNALED(status) ? "with signal " + std::to_string(WTERMSIG(status)) : "and exited")};
  }
  if (message.kind == Message::Kind::bad_input) throw InputError(message.explanation.data());
  if (message.kind == Message::Kind::no_device) throw DeviceError(message.explanation.data());
  if (message.outcome != Outcome::completed) stop();
  return {message.outcome,
          message.explanation.data(),
          {message.device_name.data(), false, false, message.physical_devices},
          {message.figures, message.first_async_error.data()}};
}

}  // namespace dagwright::studies
