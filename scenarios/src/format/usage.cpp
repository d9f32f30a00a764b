#include "usage.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "copy_flow.hpp"
#include "declarations.hpp"

namespace dagwright::scenarios {
namespace {

using formats::fail;

/// Each kernel's function is generated with a parameter for each word and argument.
constexpr std::size_t max_generated_parameters = 4'000'000;

/// All members of a family are alike in kind, place and size, so the first stands for them in each check.
class Survey {
 public:
  explicit Survey(Scenario& scenario) : scenario_(scenario) {
    for (const StorageObject& object : scenario.objects)
      words_before_.push_back(words_before_.back() + object.word_count);
  }

  void visit(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      visit(step);
      visit(step.body);
    }
  }

  const std::vector<CopyEnds>& copies() const { return copies_; }

  /// Marks are made on a family's first member, so that a step costs the same however large the family.
  void spread_marks() {
    for (const auto& [base, count] : marked_families_) {
      const Allocation first = scenario_.allocations[scenario_.objects[base].allocation];
      for (std::uint32_t member = base; member < base + count; ++member) {
        Allocation& allocation = scenario_.allocations[scenario_.objects[member].allocation];
        allocation.used_on_device |= first.used_on_device;
        allocation.used_on_host |= first.used_on_host;
        allocation.freed |= first.freed;
        allocation.opaque |= first.opaque;
      }
    }
  }

  void mark_kernels() {
    std::size_t parameters = 0;
    for (const auto& [members, use] : kernel_uses_) {
      for (std::int64_t member = members.first; member <= members.second; ++member) {
        KernelSpec& kernel = scenario_.kernels[static_cast<std::size_t>(member)];
        const std::size_t words = std::max(kernel.most_words, use.words);
        parameters += words - kernel.most_words + (kernel.used ? 0 : kernel.extra_arguments.size());
        kernel.used = true;
        kernel.most_words = words;
      }
      if (parameters <= max_generated_parameters) continue;
      fail(use.step->place, fmt::format("the kernels' words and args add up to more than the limit of {}",
                                        max_generated_parameters));
    }
  }

 private:
  struct KernelUse {
    const Step* step = nullptr;
    std::size_t words = 0;
  };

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
      copies_.push_back({&*step.subject, &*step.other});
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
    KernelUse& use = kernel_uses_[{members.first, members.last}];
    words = std::min(words, max_words_per_command);
    if (use.step == nullptr || words > use.words) use = {&step, words};
  }

  std::size_t most_words(const Reference& objects) {
    const Reference::Span members = possible_members(objects);
    if (objects.last) return words_before_[members.last + 1] - words_before_[members.first];
    const auto [known, is_new] = most_words_.try_emplace({members.first, members.last});
    for (std::int64_t member = members.first; is_new && member <= members.last; ++member)
      known->second = std::max<std::size_t>(known->second, scenario_.objects[member].word_count);
    return known->second;
  }

  // Outside a range, a reference can name one member or all, so there are few of these.
  using Members = std::pair<std::int64_t, std::int64_t>;

  Scenario& scenario_;
  std::vector<CopyEnds> copies_;
  std::map<std::uint32_t, std::uint32_t> marked_families_;
  std::map<Members, KernelUse> kernel_uses_;
  std::map<Members, std::size_t> most_words_;
  std::vector<std::size_t> words_before_{0};  ///< Of the objects before each.
};

}  // namespace

void survey_usage(Scenario& scenario) {
  Survey survey(scenario);
  for (const ThreadScript& thread : scenario.threads) survey.visit(thread.steps);
  survey.spread_marks();
  survey.mark_kernels();
  mark_bytes_that_count(scenario, survey.copies());
  if (std::ranges::none_of(scenario.allocations,
                           [](const Allocation& allocation) { return allocation.opaque; }))
    return;
  spread_opacity(scenario, survey.copies());
  for (Allocation& allocation : scenario.allocations) allocation.all_bytes_count |= allocation.opaque;
  lay_out_words(scenario);
}

}  // namespace dagwright::scenarios
