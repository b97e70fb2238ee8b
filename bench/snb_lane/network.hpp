// A social network as files that every engine loads, and the requests to make of it.
#pragma once

#include <array>

#include "harness/contest.hpp"

namespace annals::bench {

struct NetworkFile {
  std::string_view name;
  std::string_view type;
  std::string_view columns;  // Of an edge, those after its ends.
  std::string_view from;
  std::string_view to;

  [[nodiscard]] bool is_of_edges() const { return !from.empty(); }
  [[nodiscard]] std::string path_in(const std::string& folder) const;
  [[nodiscard]] std::vector<std::string> column_names() const;
};

// Those that the short reads use, and the rest of the schema. In each, nodes come first.
[[nodiscard]] std::span<const NetworkFile> network_files();
[[nodiscard]] std::span<const NetworkFile> further_files();
[[nodiscard]] bool is_number_column(std::string_view name);

inline constexpr std::size_t short_reads = 7;
// IS1 to IS3 start from a person, and the rest from a message. `query` counts from 0.
[[nodiscard]] constexpr bool is_about_a_person(std::size_t query) { return query < 3; }

struct KnownAnswer {
  std::size_t query = 0;  // From 0.
  std::int64_t id = 0;
  Rows rows;  // As JSON.
};

struct Network {
  std::string label;
  std::string folder;
  std::int64_t nodes = 0;
  std::int64_t edges = 0;
  std::vector<std::int64_t> persons;   // To ask about.
  std::vector<std::int64_t> messages;  // Likewise, as many of each category.
  std::vector<KnownAnswer> known;
  std::vector<NetworkFile> files{network_files().begin(), network_files().end()};
};

// Of the official shape, with skewed degrees.
[[nodiscard]] Network generate_network(const std::string& folder, double factor);
// Only what the reads use, with dates as numbers. An expected.json there gives the known answers.
[[nodiscard]] Network copy_network(const std::string& folder, const std::string& source);
// Counts its rows, and draws its requests.
void survey(Network& network);

}  // namespace annals::bench
