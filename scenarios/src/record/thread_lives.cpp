#include "thread_lives.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace dagwright::scenarios::recording {
namespace {

template <class... Kinds>
bool is_one_of(const journal::Part& part) {
  return (std::holds_alternative<Kinds>(part) || ...);
}

/// A life lasts from a thread's start until its number goes to another.
class Lives {
 public:
  void take(std::uint32_t thread, const journal::Part& part) {
    using namespace journal;
    if (const auto* const within = std::get_if<WithinTask>(&part)) {
      if (within->task != CommandId::none)
        in_tasks_.insert(thread);
      else
        in_tasks_.erase(thread);
    } else if (const auto* const started = std::get_if<Started>(&part)) {
      current_.erase(started->thread);
      lives_[life_of(started->thread)].is_placed = started->is_placed;
      started->is_placed ? link(thread, started->thread) : links_.push_back(no_life);
    } else if (const auto* const joining = std::get_if<Joining>(&part)) {
      link(thread, joining->thread);
    } else if (is_one_of<Submitted, Released, Waited, Queried, Flushed, Freed>(part) &&
               !in_tasks_.contains(thread)) {
      if (const std::size_t life = life_of(thread); !std::exchange(lives_[life].belongs, true))
        unspread_.push_back(life);
    }
  }

  ThreadLives conclude() {
    while (!unspread_.empty()) {
      const std::size_t life = unspread_.back();
      unspread_.pop_back();
      for (const std::size_t keeper : lives_[life].keepers) {
        if (!std::exchange(lives_[keeper].belongs, true)) unspread_.push_back(keeper);
      }
    }
    ThreadLives result;
    for (const std::size_t life : links_) result.orders.push_back(life != no_life && lives_[life].belongs);
    result.unplaced =
        std::ranges::count_if(lives_, [](const Life& life) { return life.belongs && !life.is_placed; });
    return result;
  }

 private:
  static constexpr std::size_t no_life = SIZE_MAX;

  struct Life {
    bool belongs = false;
    bool is_placed = false;
    std::vector<std::size_t> keepers;  ///< That started or joined it.
  };

  std::size_t life_of(std::uint32_t thread) {
    const auto [found, is_new] = current_.try_emplace(thread, lives_.size());
    if (is_new) lives_.emplace_back();
    return found->second;
  }

  void link(std::uint32_t keeper, std::uint32_t kept) {
    const std::size_t keepers_life = life_of(keeper);
    links_.push_back(life_of(kept));
    // A host task's steps follow the task, whichever thread runs it.
    if (!in_tasks_.contains(keeper)) lives_[links_.back()].keepers.push_back(keepers_life);
  }

  std::vector<Life> lives_;
  std::map<std::uint32_t, std::size_t> current_;
  std::set<std::uint32_t> in_tasks_;
  std::vector<std::size_t> links_;     ///< The life that each start or join is about.
  std::vector<std::size_t> unspread_;  ///< They belong, and their keepers are yet to be told.
};

}  // namespace

ThreadLives read_thread_lives(const std::string& journal_path, const formats::Place& program) {
  Lives lives;
  std::vector<std::string> texts;
  read_journal(journal_path, program, texts, [&](const journal::Header& header, const journal::Part& part) {
    lives.take(header.thread, part);
  });
  return lives.conclude();
}

}  // namespace dagwright::scenarios::recording
