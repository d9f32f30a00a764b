#include "usage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "declarations.hpp"

namespace dagwright::scenarios {
namespace {

using formats::fail;

/// All members of a family are alike in kind, place and size, so the first stands for them in each check.
class Survey {
 public:
  explicit Survey(Scenario& scenario) : scenario_(scenario) {}

  void visit(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      visit(step);
      visit(step.body);
    }
  }

  /// A copy between objects that each hold one whole word moves that word onto the other, and the remaining
  /// bytes to where they count only if the destination's do.
  void follow_copies() {
    for (bool changed = true; changed;) {
      changed = false;
      for (const auto& [ends, step] : copies_) {
        const Reference& from = *step->subject;
        const Reference& to = *step->other;
        if (mark(from).all_bytes_count || (is_plain(from) && is_plain(to))) continue;
        mark(from).all_bytes_count = changed = true;
      }
    }
  }

  /// Marks are made on a family's first member, so that a step costs the same however large the family.
  void spread_marks() {
    for (const auto& [base, count] : marked_families_) {
      const Allocation first = scenario_.allocations[scenario_.objects[base].allocation];
      for (std::uint32_t member = base; member < base + count; ++member) {
        Allocation& allocation = scenario_.allocations[scenario_.objects[member].allocation];
        allocation.used_on_device |= first.used_on_device;
        allocation.used_on_host |= first.used_on_host;
        allocation.all_bytes_count |= first.all_bytes_count;
        allocation.freed |= first.freed;
        allocation.opaque |= first.opaque;
      }
    }
  }

  /// What is copied from opaque storage is opaque. Returns whether there is any.
  bool spread_opacity() {
    const auto is_opaque = [&](const StorageObject& object) {
      return scenario_.allocations[object.allocation].opaque;
    };
    if (std::none_of(scenario_.objects.begin(), scenario_.objects.end(), is_opaque)) return false;
    for (bool changed = true; changed;) {
      changed = false;
      for (const auto& [ends, step] : copies_) {
        const auto from = members_of(*step->subject);
        if (std::none_of(from.begin(), from.end(), is_opaque)) continue;
        for (const StorageObject& to : members_of(*step->other))
          changed |= !std::exchange(scenario_.allocations[to.allocation].opaque, true);
      }
    }
    for (Allocation& allocation : scenario_.allocations) allocation.all_bytes_count |= allocation.opaque;
    return true;
  }

 private:
  std::span<const StorageObject> members_of(const Reference& objects) const {
    return std::span(scenario_.objects).subspan(objects.base, objects.count);
  }

  void visit(const Step& step) {
    if (step.kind == StepKind::kernel) {
      for (const AccessReference& access : step.accesses) use_on_device(step, access.objects);
      use_kernel(step);
    } else if (step.kind == StepKind::host_task || step.kind == StepKind::work) {
      for (const AccessReference& access : step.accesses) use_on_host(step, access.objects);
    } else if (step.kind == StepKind::fill) {
      use_on_device(step, *step.subject);
    } else if (step.kind == StepKind::acquire) {
      mark(*step.subject).used_on_host = true;
    } else if (step.kind == StepKind::copy) {
      use_in_copy(step);
    } else if (step.kind == StepKind::destroy || step.kind == StepKind::free) {
      if (scenario_.objects[step.subject->base].is_sub_range) {
        fail(step.place,
             step.subject->name + " lies within something else, which is what has to be destroyed or freed");
      }
      mark(*step.subject).freed = true;
    }
  }

  Allocation& mark(const Reference& objects) {
    marked_families_[objects.base] = objects.count;
    return scenario_.allocations[scenario_.objects[objects.base].allocation];
  }

  bool is_plain(const Reference& objects) const {
    const auto members = members_of(objects);
    return std::all_of(members.begin(), members.end(), [&](const StorageObject& object) {
      return !object.is_sub_range && object.word_count == 1 &&
             scenario_.words[object.first_word].range.size() == sizeof(std::uint64_t) &&
             !scenario_.allocations[object.allocation].all_bytes_count;
    });
  }

  void use_on_device(const Step& step, const Reference& objects) {
    Allocation& allocation = mark(objects);
    allocation.used_on_device = true;
    if (allocation.tracked || allocation.kind == MemoryKind::pinned) return;
    if (allocation.kind == MemoryKind::pageable) {
      fail(step.place,
           objects.name +
               " is pageable memory, which a kernel or fill cannot reach; make it pinned, or copy it");
    }
    const QueueSpec& queue = scenario_.queues[step.queue ? step.queue->base : 0];
    if (allocation.device != queue.options.device && !scenario_.shared_context) {
      fail(step.place,
           fmt::format(
               "{} is on device {}, which queue {} on device {} cannot reach; copy it, or set shared_context",
               objects.name, index_of(allocation.device), queue.name, index_of(queue.options.device)));
    }
  }

  void use_on_host(const Step& step, const Reference& objects) {
    Allocation& allocation = mark(objects);
    allocation.used_on_host = true;
    if (allocation.tracked && step.kind == StepKind::work) {
      fail(step.place, objects.name + " is a buffer, which work cannot name; acquire it instead");
    }
    if (!allocation.tracked && allocation.kind == MemoryKind::device) {
      fail(
          step.place,
          objects.name + " is device memory, which the host cannot reach; give it place: pinned, or copy it");
    }
  }

  void use_in_copy(const Step& step) {
    if (step.subject && step.other) {
      copies_.try_emplace({step.subject->base, step.other->base}, &step);
      return;
    }
    const Reference& named = step.subject ? *step.subject : *step.other;
    scenario_.largest_host_copy =
        std::max(scenario_.largest_host_copy, scenario_.objects[named.base].range.size());
  }

  void use_kernel(const Step& step) {
    std::size_t words = 0;
    const bool is_own = scenario_.kernels[step.subject->base].own != nullptr;
    for (const AccessReference& access : step.accesses) {
      words += most_words(access.objects);
      mark(access.objects).opaque |= is_own && writes(access.mode);
    }
    const Reference::Span members = possible_members(*step.subject);
    for (std::int64_t member = members.first; member <= members.last; ++member) {
      KernelSpec& kernel = scenario_.kernels[static_cast<std::size_t>(member)];
      kernel.used = true;
      kernel.most_words = std::max(kernel.most_words, std::min(words, max_words_per_command));
    }
  }

  std::size_t most_words(const Reference& objects) {
    const Reference::Span members = possible_members(objects);
    const auto [known, is_new] =
        most_words_.try_emplace({members.first, members.last, objects.last.has_value()});
    for (std::int64_t member = members.first; is_new && member <= members.last; ++member) {
      const std::size_t words = scenario_.objects[static_cast<std::size_t>(member)].word_count;
      known->second = objects.last ? known->second + words : std::max(known->second, words);
    }
    return known->second;
  }

  Scenario& scenario_;
  std::map<std::pair<std::uint32_t, std::uint32_t>, const Step*> copies_;  ///< One for each pair of families.
  std::map<std::uint32_t, std::uint32_t> marked_families_;
  std::map<std::tuple<std::int64_t, std::int64_t, bool>, std::size_t> most_words_;
};

}  // namespace

void survey_usage(Scenario& scenario) {
  Survey survey(scenario);
  for (const ThreadScript& thread : scenario.threads) survey.visit(thread.steps);
  survey.follow_copies();
  survey.spread_marks();
  if (survey.spread_opacity()) lay_out_words(scenario);
}

}  // namespace dagwright::scenarios
