#include "snb_lane/network.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

#include "base/json.hpp"
#include "base/text.hpp"
#include "base/time.hpp"
#include "graph/storage/csv_reader.hpp"
#include "harness/random.hpp"

namespace annals::bench {
namespace {

constexpr std::size_t requests_a_category = 10;

class Reservoir {
 public:
  explicit Reservoir(std::size_t size) : size_(size) {}

  void offer(const std::string& id) {
    const std::size_t place = ids_.size() < size_ ? ids_.size() : random_.below(seen_ + 1);
    ++seen_;
    if (place >= size_) return;
    ids_.resize(std::max(ids_.size(), place + 1));
    ids_[place] = parse_integer(id).value_or(0);
  }
  [[nodiscard]] const std::vector<std::int64_t>& ids() const { return ids_; }

 private:
  std::size_t size_;
  std::size_t seen_ = 0;
  Random random_{7};
  std::vector<std::int64_t> ids_;
};

void copy_network_file(const NetworkFile& file, const std::string& source,
                       const std::string& folder) {
  graph::CsvReader reader(file.path_in(source), '|', false);
  std::vector<std::string> header;
  if (!reader.next(header)) throw reader.error("the header is missing");
  const std::vector<std::string> names = file.column_names();
  std::ofstream out(file.path_in(folder));
  out << join(names, "|") << '\n';
  for (std::vector<std::string> fields; reader.next(fields);) {
    for (std::size_t at = 0; at < names.size(); ++at) {
      const auto place =
          file.is_of_edges() && at < 2
              ? at
              : static_cast<std::size_t>(std::ranges::find(header, names[at]) - header.begin());
      if (place >= fields.size()) throw reader.error(names[at] + " is missing");
      const std::optional<Time> time = is_number_column(names[at]) && !parse_integer(fields[place])
                                           ? parse_time(fields[place])
                                           : std::nullopt;
      out << (time ? std::to_string(*time) : fields[place]) << (at + 1 < names.size() ? '|' : '\n');
    }
  }
  if (!out.flush()) throw system_error("write", file.path_in(folder));
}

}  // namespace

std::string NetworkFile::path_in(const std::string& folder) const {
  const bool is_static =
      name.starts_with("place") || name.starts_with("organisation") || name.starts_with("tag");
  return fmt::format("{}/{}/{}_0_0.csv", folder, is_static ? "static" : "dynamic", name);
}

std::vector<std::string> NetworkFile::column_names() const {
  std::vector<std::string> names;
  if (is_of_edges()) names = {"source", "target"};
  for (const std::string_view column : split(columns, '|')) {
    if (!column.empty()) names.emplace_back(column);
  }
  return names;
}

std::span<const NetworkFile> network_files() {
  static constexpr auto files = std::to_array<NetworkFile>({
      {"person", "Person",
       "id|firstName|lastName|gender|birthday|creationDate|locationIP|browserUsed"},
      {"post", "Post", "id|imageFile|creationDate|locationIP|browserUsed|language|content|length"},
      {"comment", "Comment", "id|creationDate|locationIP|browserUsed|content|length"},
      {"forum", "Forum", "id|title|creationDate"},
      {"place", "Place", "id|name|url|type"},
      {"person_knows_person", "KNOWS", "creationDate", "Person", "Person"},
      {"post_hasCreator_person", "HAS_CREATOR", "", "Post", "Person"},
      {"comment_hasCreator_person", "HAS_CREATOR", "", "Comment", "Person"},
      {"comment_replyOf_post", "REPLY_OF", "", "Comment", "Post"},
      {"comment_replyOf_comment", "REPLY_OF", "", "Comment", "Comment"},
      {"forum_containerOf_post", "CONTAINER_OF", "", "Forum", "Post"},
      {"forum_hasModerator_person", "HAS_MODERATOR", "", "Forum", "Person"},
      {"person_isLocatedIn_place", "IS_LOCATED_IN", "", "Person", "Place"},
  });
  return files;
}

std::span<const NetworkFile> further_files() {
  static constexpr auto files = std::to_array<NetworkFile>({
      {"organisation", "Organisation", "id|type|name|url"},
      {"tag", "Tag", "id|name|url"},
      {"tagclass", "TagClass", "id|name|url"},
      {"post_isLocatedIn_place", "IS_LOCATED_IN", "", "Post", "Place"},
      {"comment_isLocatedIn_place", "IS_LOCATED_IN", "", "Comment", "Place"},
      {"organisation_isLocatedIn_place", "IS_LOCATED_IN", "", "Organisation", "Place"},
      {"place_isPartOf_place", "IS_PART_OF", "", "Place", "Place"},
      {"post_hasTag_tag", "HAS_TAG", "", "Post", "Tag"},
      {"comment_hasTag_tag", "HAS_TAG", "", "Comment", "Tag"},
      {"forum_hasTag_tag", "HAS_TAG", "", "Forum", "Tag"},
      {"tag_hasType_tagclass", "HAS_TYPE", "", "Tag", "TagClass"},
      {"tagclass_isSubclassOf_tagclass", "IS_SUBCLASS_OF", "", "TagClass", "TagClass"},
      {"person_hasInterest_tag", "HAS_INTEREST", "", "Person", "Tag"},
      {"forum_hasMember_person", "HAS_MEMBER", "joinDate", "Forum", "Person"},
      {"person_likes_post", "LIKES", "creationDate", "Person", "Post"},
      {"person_likes_comment", "LIKES", "creationDate", "Person", "Comment"},
      {"person_studyAt_organisation", "STUDY_AT", "classYear", "Person", "Organisation"},
      {"person_workAt_organisation", "WORK_AT", "workFrom", "Person", "Organisation"},
  });
  return files;
}

bool is_number_column(std::string_view name) {
  constexpr std::array numbers{"id",     "source",   "target",    "birthday", "creationDate",
                               "length", "joinDate", "classYear", "workFrom"};
  return std::ranges::count(numbers, name) > 0;
}

void survey(Network& network) {
  network.nodes = 0;
  network.edges = 0;
  network.messages.clear();
  for (const NetworkFile& file : network.files) {
    Reservoir first(file.name == "person" ? 5 * requests_a_category : requests_a_category);
    Reservoir second(requests_a_category);
    graph::CsvReader reader(file.path_in(network.folder), '|', false);
    std::vector<std::string> fields;
    std::ignore = reader.next(fields);
    for (; reader.next(fields); ++(file.is_of_edges() ? network.edges : network.nodes)) {
      first.offer(fields[0]);
      if (file.type == "REPLY_OF") second.offer(fields[1]);
    }
    if (file.name == "person") network.persons = first.ids();
    // Any post, replies to posts and to comments, and posts and comments that have replies.
    if (file.name != "post" && file.type != "REPLY_OF") continue;
    for (const Reservoir* category : {&first, &second})
      std::ranges::copy(category->ids(), std::back_inserter(network.messages));
  }
}

Network copy_network(const std::string& folder, const std::string& source) {
  Network network{std::string(file_name(real_path(source))), folder};
  for (const char* part : {"/static", "/dynamic"}) make_private_folder(folder + part);
  for (const NetworkFile& file : network_files()) copy_network_file(file, source, folder);
  survey(network);
  if (!exists(source + "/expected.json")) return network;
  json::Parser parser;
  const json::Value expected =
      parser.parse(read_file(source + "/expected.json", std::int64_t{64} << 20)).root;
  for (std::size_t query = 0; query < short_reads; ++query) {
    for (const json::Value item : expected[fmt::format("IS{}", query + 1)].items()) {
      network.known.push_back(
          {query,
           item["params"]["personId"].or_else(item["params"]["messageId"]).integer().value_or(0)});
      for (const json::Value row : item["rows"].items())
        network.known.back().rows.push_back(row.to_json());
    }
  }
  return network;
}

}  // namespace annals::bench
