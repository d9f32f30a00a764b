#include "journal_reader.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

#include "dagwright/version.hpp"

namespace dagwright::scenarios::recording {
namespace {

template <std::size_t... Kinds>
constexpr auto empty_parts(std::index_sequence<Kinds...> /*kinds*/) {
  return std::array{journal::Part(std::in_place_index<Kinds>)...};
}

bool read_into(std::istream& file, auto& fields) {
  return static_cast<bool>(file.read(reinterpret_cast<char*>(&fields), sizeof fields));
}

}  // namespace

void read_journal(const std::string& path, const formats::Place& program, std::vector<std::string>& texts,
                  const std::function<void(const journal::Header&, const journal::Part&)>& take) {
  std::ifstream file(path, std::ios::binary);
  if (std::string its_version; std::getline(file, its_version) && its_version != version) {
    fail(program, fmt::format("it was built with dagwright {}, and this is {}; build it again",
                              formats::quoted(its_version), version));
  }
  const auto parts = empty_parts(std::make_index_sequence<std::variant_size_v<journal::Part>>());
  for (journal::Header header; read_into(file, header);) {
    if (header.kind >= parts.size()) fail(program, "its recording is damaged");
    journal::Part part = parts[header.kind];
    if (!std::visit([&](auto& fields) { return read_into(file, fields); }, part)) return;
    if (const auto* const text = std::get_if<journal::Text>(&part)) {
      file.read(texts.emplace_back(text->bytes, '\0').data(), text->bytes);
    } else {
      take(header, part);
    }
  }
}

}  // namespace dagwright::scenarios::recording
