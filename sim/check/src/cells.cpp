#include "cells.hpp"

#include <utility>

namespace dagwright::check {

Cells::Slot Cells::add(CellName name, SharedContents contents) {
  const auto slot = static_cast<Slot>(cells_.size());
  cells_.push_back({name, contents});
  write(slot);
  return slot;
}

void Cells::remove(Slot slot) {
  cells_[index_of(slot)].contents = {};
  write(slot);
}

void Cells::read(Slot slot) {
  Cell& cell = cells_[index_of(slot)];
  if (in_action_ && std::exchange(cell.read_in, actions_) != actions_)
    footprint_.inputs.push_back({cell.name});
}

void Cells::write(Slot slot) {
  if (in_action_ && std::exchange(cells_[index_of(slot)].written_in, actions_) != actions_)
    written_.push_back(slot);
}

void Cells::note_choice(std::size_t options, std::size_t taken) {
  if (in_action_)
    footprint_.inputs.push_back({{}, static_cast<std::uint32_t>(options), static_cast<std::uint32_t>(taken)});
}

void Cells::begin_action() {
  ++actions_;
  in_action_ = true;
  written_.clear();
  footprint_.inputs.clear();
  footprint_.writes.clear();
}

const Footprint& Cells::end_action() {
  in_action_ = false;
  for (const Slot slot : written_) footprint_.writes.push_back(value_of(cells_[index_of(slot)]));
  return footprint_;
}

std::vector<CellValue> Cells::values() {
  std::vector<CellValue> all;
  all.reserve(cells_.size());
  for (const Cell& cell : cells_) all.push_back(value_of(cell));
  return all;
}

CellValue Cells::value_of(const Cell& cell) {
  if (cell.contents.value == nullptr) return {cell.name, {}};
  writer_.clear();
  cell.contents.write_state(cell.contents.value, writer_);
  return {cell.name, Digest::of(writer_.words())};
}

}  // namespace dagwright::check
