#include "issuer.hpp"

#include <algorithm>
#include <utility>

#include "dagwright/seams/observer.hpp"

namespace dagwright::native {
namespace {

bool can_be_batched(const Ticket& ticket) {
  if (const auto* const launch = std::get_if<Launch>(&ticket.operation))
    return !launch->calls_back && launch->stopwatch == nullptr;
  const auto* const fill = std::get_if<Fill>(&ticket.operation);
  return fill != nullptr && fill->stopwatch == nullptr;
}

bool may_be_awaited(const Ticket& ticket) { return ticket.fence_before != FenceBefore::no; }

/// The longest prefix of kernels and fills of one family and device, cut where someone waits.
std::span<const Ticket> run_at(std::span<const Ticket> tickets) {
  if (!can_be_batched(tickets.front())) return tickets.first(1);
  return {tickets.begin(), std::find_if(tickets.begin() + 1, tickets.end(), [&](const Ticket& ticket) {
            return !can_be_batched(ticket) || ticket.device != tickets.front().device ||
                   ticket.family != tickets.front().family || ticket.fence_before == FenceBefore::always;
          })};
}

/// The longest prefix that lies on one lane and waits for no other, as far as a plan could care.
std::span<const Ticket> chain_at(std::span<const Ticket> run) {
  const auto last = run.begin() + std::min<std::ptrdiff_t>(std::ssize(run), 3 * PlanCache::largest_batch);
  return {run.begin(), std::find_if(run.begin() + 1, last, [&](const Ticket& ticket) {
            return ticket.position.lane != run.front().position.lane || !ticket.waits.empty();
          })};
}

}  // namespace

Issuer::Issuer(const Services& services, bool batching)
    : services_(services),
      batching_(batching),
      plans_(services.world.platform, services.world.driver, [this](Position position) {
        return lanes_.at(position.lane).completed() >= position.sequence;
      }) {}

void Issuer::issue(std::span<Ticket> pile, IssueReport& report) {
  if (batching_) arranger_.arrange(pile, services_.world.platform);
  for (std::span<const Ticket> run; !pile.empty();) {
    if (run.empty()) run = batching_ ? run_at(pile) : pile;
    std::size_t issued = batching_ && run.size() > 1 ? issue_batch(run) : 0;
    if (issued == 0) issue_single(run[issued++]);
    run = run.subspan(issued);
    pile = pile.subspan(issued);
  }
  for (Lane* const lane : touched_) {
    lane->flush();
    lane->touched = false;
    report_.issued.push_back({lane->id(), lane->issued()});
  }
  touched_.clear();
  report_.rhythm = rhythm_;
  std::swap(report, report_);
}

Issuer::Lane& Issuer::lane_of(const Ticket& ticket) {
  const LaneId id = ticket.position.lane;
  if (index_of(id) >= lanes_by_id_.size()) lanes_by_id_.resize(index_of(id) + 1);
  Lane*& lane = lanes_by_id_[index_of(id)];
  if (lane == nullptr) {
    Device& device = devices_.try_emplace(ticket.device, services_.world.driver, ticket.device).first->second;
    lane = &lanes_.try_emplace(id, services_, id, ticket.stream, device.events, report_.news).first->second;
  }
  if (!std::exchange(lane->touched, true)) touched_.push_back(lane);
  if (ticket.lane_completed > lane->completed()) lane->note_complete(ticket.lane_completed);
  return *lane;
}

void Issuer::issue_single(const Ticket& ticket) {
  Lane& lane = lane_of(ticket);
  // The fence goes ahead of the waits, or it would stand for them too.
  if (may_be_awaited(ticket)) lane.fence_covering(lane.issued());
  for (const Position dependency : ticket.waits)
    lane.order_after(lanes_.at(dependency.lane), dependency.sequence);
  lane.issue(ticket.command, ticket.operation);
  devices_.at(ticket.device).gate.note_single();
  rhythm_.note_single();
}

std::size_t Issuer::issue_batch(std::span<const Ticket> run) {
  const Ticket& first = run.front();
  lane_of(first);
  WideGate& gate = devices_.at(first.device).gate;
  const std::span<const Ticket> chain = chain_at(run);
  const bool is_chain = !gate.is_open() || chain.size() >= std::min(run.size(), PlanCache::largest_batch);
  PlanCache::Plan* const plan = is_chain ? plans_.choose(chain, {first.device, first.position.lane})
                                         : plans_.choose(run, {first.device, std::nullopt});
  if (plan == nullptr) return 0;

  const std::span<const Ticket> tickets = run.first(plan->length);
  const Batch batch = draw_batch(tickets);
  bool launched = is_chain || gate_admits(gate);
  if (launched) {
    Lane& carrier = choose_carrier();
    order_before(carrier, tickets);
    launched = plans_.launch(*plan, first.device, carrier.stream(), batch);
    if (launched) {
      plan->last_launch = tickets.back().position;
      rhythm_.note_batch(plan->period, plan->length);
      if (!is_chain) gate.note_batch(plan->last_launch, tickets.size());
      note_launched(carrier, tickets);
    }
  }
  for (Lane* const lane : batched_lanes_) lane->nodes.clear();
  return launched ? tickets.size() : 0;
}

Batch Issuer::draw_batch(std::span<const Ticket> tickets) {
  batched_lanes_.clear();
  nodes_.clear();
  edges_.clear();
  for (const Ticket& ticket : tickets) {
    const auto node = static_cast<std::uint32_t>(nodes_.size());
    const std::ptrdiff_t first_edge = std::ssize(edges_);
    Lane& lane = lane_of(ticket);
    if (lane.nodes.empty()) {
      batched_lanes_.push_back(&lane);
    } else {
      edges_.push_back({lane.nodes.back(), node});
    }
    for (const auto [lane_id, sequence] : ticket.waits) {
      const Lane& producer = *lanes_by_id_[index_of(lane_id)];
      if (sequence > producer.issued())
        edges_.push_back({producer.nodes[sequence - producer.issued() - 1], node});
    }
    std::sort(edges_.begin() + first_edge, edges_.end(),
              [](Batch::Edge one, Batch::Edge other) { return one.from < other.from; });
    lane.nodes.push_back(node);
    nodes_.push_back({ticket.command, &ticket.operation});
  }
  return {nodes_, edges_};
}

bool Issuer::gate_admits(WideGate& gate) {
  SmallVector<Position, 8> tails;
  for (const Lane* const lane : batched_lanes_) tails.push_back({lane->id(), lane->issued()});
  return gate.admits({tails.data(), tails.size()}, services_.world.platform,
                     [&](Position position) { return lanes_.at(position.lane).query(position.sequence); });
}

Issuer::Lane& Issuer::choose_carrier() {
  // Batches that follow one another on one stream need no waits between them.
  const DriverLane* const last_carrier = batched_lanes_.front()->carrier();
  const auto same = std::ranges::find(batched_lanes_, last_carrier);
  return **(same != batched_lanes_.end() ? same : batched_lanes_.begin());
}

void Issuer::order_before(Lane& carrier, std::span<const Ticket> tickets) {
  if (batched_lanes_.size() == 1 && may_be_awaited(tickets.front())) carrier.fence_covering(carrier.issued());
  for (Lane* const lane : batched_lanes_) carrier.order_after(*lane, lane->issued());
  Positions outside;
  for (const Ticket& ticket : tickets) {
    for (const Position wait : ticket.waits) {
      if (lanes_by_id_[index_of(wait.lane)]->nodes.empty()) outside.add(wait);
    }
  }
  for (const Position wait : outside) carrier.order_after(lanes_.at(wait.lane), wait.sequence);
}

void Issuer::note_launched(Lane& carrier, std::span<const Ticket> tickets) {
  report_.batched += tickets.size();
  if (Observer* const observer = services_.world.observer) {
    for (const Ticket& ticket : tickets) observer->issued(ticket.command);
  }
  carrier.note_issued(carrier.nodes.size());
  if (batched_lanes_.size() == 1 && std::none_of(tickets.begin() + 1, tickets.end(), may_be_awaited)) return;
  const std::optional<Fence> fence = carrier.fence_covering(carrier.issued());
  for (Lane* const lane : batched_lanes_) {
    if (lane != &carrier) lane->note_carried(lane->nodes.size(), carrier, fence);
  }
}

}  // namespace dagwright::native
