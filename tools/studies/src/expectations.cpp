#include "dagwright/studies/expectations.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace dagwright::studies {
namespace {

constexpr std::size_t max_table_bytes = std::size_t{16} << 20;

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream >> std::ws, part, separator);) {
    parts.push_back(part.substr(0, part.find_last_not_of(" \r") + 1));
  }
  return parts;
}

std::vector<FindingKind> kinds_in(const std::string& cell, const formats::Place& place) {
  std::vector<FindingKind> kinds;
  for (const std::string& name : split(cell, ',')) {
    if (name != "-") kinds.push_back(finding_kind_named(name, place));
  }
  return kinds;
}

std::string stem_of(const std::string& file) { return std::filesystem::path(file).stem(); }

}  // namespace

Expectations::Expectations(const std::string& path) : file_(formats::Place::named(path)) {
  std::istringstream lines(formats::read_file(path, max_table_bytes));
  std::vector<std::string> header;
  formats::Place place{file_.source, 0, 1};
  for (std::string line; std::getline(lines, line);) {
    ++place.line;
    const std::vector<std::string> cells = split(line, '\t');
    if (header.empty() || cells.empty()) {
      if (header.empty()) header = cells;
      continue;
    }
    if (cells.size() != header.size())
      fail(place, "this row needs one cell for each column, between tabs; write - for nothing");
    const auto cell = [&](const std::string& column) -> const std::string& {
      const auto found = std::find(header.begin(), header.end(), column);
      if (found == header.end())
        fail(file_, "the first line must name a column " + column + ", between tabs");
      return cells[static_cast<std::size_t>(found - header.begin())];
    };
    const Row row{cell("verdict"), kinds_in(cell("must_find"), place),
                  kinds_in(cell("must_not_find"), place)};
    if (row.verdict != "proved" && row.verdict != "faulty" && row.verdict != "*")
      fail(place, "the verdict must be proved, faulty or *");
    if (!rows_.emplace(std::pair(cell("case"), cell("policy")), row).second)
      fail(place, "this case and policy already have a row");
  }
}

std::string Expectations::surprise(const std::string& file, const std::string& policy,
                                   const CheckResult& result) const {
  const auto found = rows_.find({stem_of(file), stem_of(policy)});
  if (found == rows_.end())
    fail(file_, "there is no row for case " + stem_of(file) + " under policy " + stem_of(policy));
  const Row& row = found->second;
  const std::string verdict(name_of(result.verdict));
  if (result.verdict == check::Verdict::inconclusive || (row.verdict != "*" && row.verdict != verdict)) {
    return "expected " + (row.verdict == "*" ? "an answer" : row.verdict) + ", but it is " + verdict;
  }
  const auto has = [&](FindingKind kind) {
    return std::any_of(result.findings.begin(), result.findings.end(),
                       [&](const CheckResult::Finding& finding) { return finding.kind == kind; });
  };
  if (const auto missing = std::find_if_not(row.must_find.begin(), row.must_find.end(), has);
      missing != row.must_find.end()) {
    return "expected to find " + std::string(name_of(*missing));
  }
  const auto unwanted = std::find_if(row.must_not_find.begin(), row.must_not_find.end(), has);
  return unwanted == row.must_not_find.end() ? ""
                                             : "did not expect to find " + std::string(name_of(*unwanted));
}

}  // namespace dagwright::studies
