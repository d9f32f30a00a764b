#include "held_commands.hpp"

#include <vector>

namespace dagwright {

void HeldCommands::finish_out_of_turn(CommandId command) {
  skim();
  if (!entries_.empty() && entries_.front().what.id == command) {
    drop_front();
  } else if (ordering_.pending().contains(command)) {
    finish_absorbed(command);
  } else {
    finished_early_.insert(command);
  }
}

void HeldCommands::skim() {
  for (; !entries_.empty(); drop_front()) {
    const rules::Submission& oldest = entries_.front().what;
    const bool is_free = oldest.is_on_host()
                             ? !finished_early_.empty() && finished_early_.erase(oldest.id) != 0
                             : ordering_.pending().empty();
    if (!is_free) return;
  }
}

void HeldCommands::absorb() {
  std::vector<Access> accesses;
  std::vector<Event> events;
  const std::uint64_t end = logged();
  for (skim(); entries_.popped() < end; skim()) {
    const Entry entry = entries_.front();
    entries_.pop();
    for (accesses.clear(); accesses.size() < entry.accesses; accesses_.pop())
      accesses.push_back(accesses_.front());
    for (events.clear(); events.size() < entry.events; events_.pop()) events.push_back({events_.front()});
    ordering_.submit(entry.what, accesses, events, entries_.popped());
    const auto pending = ordering_.pending().find(entry.what.id);
    if (pending == ordering_.pending().end()) continue;
    if (!entry.what.is_on_host() && pending->second.must_follow.empty()) finish_absorbed(entry.what.id);
  }
}

void HeldCommands::finish_absorbed(CommandId command) {
  for (std::vector<CommandId> left{command}; !left.empty();) {
    const CommandId next = left.back();
    left.pop_back();
    for (const CommandId ready : ordering_.finish(next)) {
      if (!ordering_.pending().at(ready).what.is_on_host()) left.push_back(ready);
    }
  }
}

bool HeldCommands::came_after(CommandId command, std::uint64_t logged) const {
  const auto found = ordering_.pending().find(command);
  return found != ordering_.pending().end() && found->second.number > logged;
}

}  // namespace dagwright
