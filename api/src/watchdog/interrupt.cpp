// Asio's signal_set would replace the program's own handler, and reset it afterwards.

#include "interrupt.hpp"

#include <unistd.h>

#include <atomic>
#include <csignal>

namespace dagwright {
namespace {

std::atomic<int> listeners{0};
std::atomic<pid_t> listening_process{0};
std::atomic<bool> interrupted{false};

void on_interrupt(int /*signal*/) {
  interrupted = true;
  // A forked child has the handler, but no thread that listens.
  if (listeners == 0 || listening_process != getpid()) raise(SIGINT);
}

}  // namespace

InterruptListener::InterruptListener() {
  if (listening_process.exchange(getpid()) != getpid()) listeners = 0;
  ++listeners;
  struct sigaction action{};
  if (interrupted || sigaction(SIGINT, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
  action.sa_handler = on_interrupt;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

InterruptListener::~InterruptListener() {
  if (--listeners == 0 && interrupted) kill(getpid(), SIGINT);
}

bool InterruptListener::heard() { return interrupted; }

}  // namespace dagwright
