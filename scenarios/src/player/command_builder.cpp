#include "command_builder.hpp"

#include <algorithm>

#include "dagwright/scenarios/data_kernel.hpp"
#include "host_actions.hpp"
#include "step_values.hpp"

namespace dagwright::scenarios {
namespace {

constexpr int ordinal_bits = 48;

void run_host_task(Performance& performance, std::span<const HostAction> actions,
                   const Arguments& arguments) {
  Platform& platform = performance.runtime.world().platform;
  if (const auto time_ns = arguments.get<Nanoseconds>(time_argument); time_ns != 0) platform.work(time_ns);
  const bool throws = !actions.empty() && actions.back().step->kind == StepKind::throw_error;
  const Recap recap(platform);
  for (std::size_t action = 0; action + (throws ? 1 : 0) < actions.size(); ++action) {
    actions[action].perform(platform, performance.sync);
    recap.keep_only("after a host task's action", action);
  }
  carry_data(arguments);
  if (throws) actions.back().perform(platform, performance.sync);
}

void pass_number(CommandGroup& group, const Parameter& parameter, Indexes indexes) {
  if (parameter.type == Parameter::Type::int32) {
    group.argument(static_cast<std::uint32_t>(whole_of(parameter, indexes)));
  } else if (parameter.type == Parameter::Type::int64) {
    group.argument(whole_of(parameter, indexes));
  } else {
    const double real = parameter.whole ? static_cast<double>(whole_of(parameter, indexes)) : parameter.real;
    parameter.type == Parameter::Type::float32 ? group.argument(static_cast<float>(real))
                                               : group.argument(real);
  }
}

}  // namespace

CommandBuilder::CommandBuilder(Performance& performance, std::uint32_t thread)
    : performance_(performance),
      scenario_(performance.scenario),
      stage_(performance.stage),
      identity_(std::uint64_t{thread + 1} << ordinal_bits),
      replay_effect_([this] { performance_.replay->apply(effect_); }) {}

CommandGroup CommandBuilder::build(const Step& step, Indexes indexes, DeviceId device) {
  switch (step.kind) {
    case StepKind::kernel:
      return kernel(step, indexes, device);
    case StepKind::host_task:
      return host_task(step, indexes);
    case StepKind::copy:
      return copy(step, indexes);
    case StepKind::fill:
      return fill(step, indexes);
    default:
      return CommandGroup::barrier().identify(begin(Effect::Kind::none, ""));
  }
}

Identity CommandBuilder::begin(Effect::Kind kind, std::string_view label) {
  effect_.kind = kind;
  effect_.identity = ++identity_;
  effect_.uses.clear();
  effect_.from = nullptr;
  effect_.to = nullptr;
  return {CommandId{identity_}, label, performance_.replay != nullptr ? &replay_effect_ : nullptr};
}

std::size_t CommandBuilder::gather_uses(const Step& step, Indexes indexes) {
  std::size_t words = 0;
  for_each_access(step, indexes, [&](std::uint32_t member, AccessMode mode) {
    const StorageObject& object = stage_.live_object(member, step.place);
    effect_.uses.push_back({&object, mode});
    words += object.word_count;
  });
  if (words > max_words_per_command) refuse_words(step, words);
  return words;
}

SmallVector<std::uint8_t, 16> CommandBuilder::word_uses(std::size_t places) const {
  SmallVector<std::uint8_t, 16> uses;
  for (const auto& [object, mode] : effect_.uses) {
    for (const Word& word : scenario_.words_of(*object)) uses.push_back(word_use(word.range.size(), mode));
  }
  while (uses.size() < places) uses.push_back(0);
  return uses;
}

void CommandBuilder::pass_data(CommandGroup& group, Nanoseconds time_ns, std::uint64_t* digest,
                               std::size_t places) const {
  const auto uses = word_uses(places);
  group.argument(identity_).argument(time_ns).argument(digest).argument_bytes(uses.data(), uses.size());
  for (const auto& [object, mode] : effect_.uses) {
    const bool tracked = stage_.is_tracked(*object);
    if (tracked) group.uses(stage_.buffer(*object).access(stage_.buffer_mode(*object, mode)));
    for (const Word& word : scenario_.words_of(*object)) {
      const std::size_t offset = word.range.begin - object->range.begin;
      tracked ? group.argument_within_last_use(offset) : group.argument(stage_.address(*object) + offset);
      --places;
    }
  }
  // Any valid pointer will do for an unused place; not every driver takes a null one.
  for (; places > 0; --places) group.argument(digest);
}

void CommandBuilder::pass_parameters(CommandGroup& group, const Step& step, Indexes indexes) const {
  for (const auto& [object, mode] : effect_.uses) {
    if (stage_.is_tracked(*object)) group.uses(stage_.buffer(*object).access(mode));
  }
  for (const Parameter& parameter : step.parameters) {
    if (!parameter.storage) {
      pass_number(group, parameter, indexes);
      continue;
    }
    const StorageObject& object = stage_.live_object(parameter.storage->objects.member(indexes), step.place);
    stage_.is_tracked(object) ? group.argument(stage_.buffer(object).access(parameter.storage->mode))
                              : group.argument(stage_.address(object));
  }
}

CommandGroup CommandBuilder::kernel(const Step& step, Indexes indexes, DeviceId device) {
  const std::uint32_t number = step.subject->member(indexes);
  const KernelSpec& spec = scenario_.kernels[number];
  const Identity identity = begin(spec.own ? Effect::Kind::none : Effect::Kind::hash, spec.name);
  const Stage::DeviceKernel& function = stage_.kernel(number, gather_uses(step, indexes));
  LaunchCost cost = spec.cost;
  if (step.amount) cost.time_ns = formats::evaluate_time(*step.amount, indexes);

  CommandGroup group = CommandGroup::launch(function.kernel, function.shape, cost);
  group.identify(identity);
  if (spec.own) {
    pass_parameters(group, step, indexes);
    return group;
  }
  pass_data(group, cost.time_ns, stage_.digest_on(device), function.words);
  for (std::size_t extra = 0; extra < spec.extra_arguments.size(); ++extra) group.argument(identity_ + extra);
  return group;
}

CommandGroup CommandBuilder::host_task(const Step& step, Indexes indexes) {
  const Identity identity = begin(Effect::Kind::hash, step.text);
  const std::size_t words = gather_uses(step, indexes);
  Performance* const performance = &performance_;
  HostFunction body = [performance](const Arguments& arguments) {
    run_host_task(*performance, {}, arguments);
  };
  if (!step.body.empty()) {
    std::vector<HostAction> planned = actions_of(step, indexes);
    for (const HostAction& action : planned) stage_.require_live(*action.step, indexes);
    body = [performance, actions = std::move(planned)](const Arguments& arguments) {
      run_host_task(*performance, actions, arguments);
    };
  }
  CommandGroup group = CommandGroup::host_task(std::move(body));
  pass_data(group.identify(identity), step.amount ? formats::evaluate_time(*step.amount, indexes) : 0,
            &stage_.host_digest(), std::max<std::size_t>(words, 1));
  return group;
}

const StorageObject* CommandBuilder::object_of(const std::optional<Reference>& reference, const Step& step,
                                               Indexes indexes) const {
  return reference ? &stage_.live_object(reference->member(indexes), step.place) : nullptr;
}

CommandGroup CommandBuilder::copy(const Step& step, Indexes indexes) {
  const Identity identity = begin(Effect::Kind::copy, step.text);
  const StorageObject* const from = effect_.from = object_of(step.subject, step, indexes);
  const StorageObject* const to = effect_.to = object_of(step.other, step, indexes);
  const std::size_t bytes = effect_.bytes = bytes_of(step, indexes, from, to);
  return CommandGroup::copy(stage_.source(from), stage_.destination(to), bytes).identify(identity);
}

CommandGroup CommandBuilder::fill(const Step& step, Indexes indexes) {
  const Identity identity = begin(Effect::Kind::fill, step.subject->name);
  effect_.to = object_of(step.subject, step, indexes);
  effect_.bytes = bytes_of(step, indexes, nullptr, effect_.to);
  effect_.pattern = static_cast<std::uint8_t>(1 + mix(identity_) % UINT8_MAX);
  return CommandGroup::fill(stage_.destination(effect_.to), effect_.bytes, effect_.pattern)
      .identify(identity);
}

HostAccessor CommandBuilder::acquire(const Step& step, const StorageObject& object) {
  const Identity identity = begin(Effect::Kind::hash, object.name);
  effect_.uses.push_back({&object, step.mode});
  HostAccessor accessor =
      stage_.buffer(object).acquire(stage_.buffer_mode(object, step.mode), identity, origin_of(step));

  const auto uses = word_uses(0);
  SmallVector<std::byte*, 16> words;
  for (const Word& word : scenario_.words_of(object))
    words.push_back(accessor.data() + (word.range.begin - object.range.begin));
  carry_data(identity_, stage_.host_digest(), {uses.data(), uses.size()}, {words.data(), words.size()});
  return accessor;
}

}  // namespace dagwright::scenarios
