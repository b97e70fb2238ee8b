// Counts and chances here give about as many rows in each file as the official factor 0.1 has.
#include "snb_lane/whole_network.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/time.hpp"
#include "graph/storage/csv_reader.hpp"
#include "graph/value.hpp"
#include "harness/random.hpp"
#include "snb_lane/network_output.hpp"
#include "snb_lane/vocabulary.hpp"

namespace annals::bench {
namespace {

constexpr std::size_t tag_count = 16'080;
constexpr std::size_t tag_class_count = 71;
constexpr std::size_t company_count = 1575;
constexpr std::size_t university_count = 6380;

using Numbers = std::vector<std::size_t>;

class NetworkCompleter {
 public:
  explicit NetworkCompleter(const Network& network)
      : network_(&network), out_(network.folder, further_files()) {}

  StandIns write() {
    add_places_and_organisations();
    add_tags();
    for (const auto& [person, city] : pairs_in("person_isLocatedIn_place", 1))
      add_person(person, place_around(city));
    for (const auto& [one, other] : pairs_in("person_knows_person", 1)) {
      persons_.at(one).friends.push_back(other);
      persons_.at(other).friends.push_back(one);
      sociable_.insert(sociable_.end(), {one, other});
    }
    add_messages("post", 0.25, 3);
    add_messages("comment", 0.35, 10);
    add_forums();
    out_.finish();
    return stand_ins();
  }

 private:
  struct Person {
    std::size_t country = 0;
    Numbers friends;
    Numbers interests;
  };

  // The first column of a file that is written already, and another.
  [[nodiscard]] std::vector<std::pair<std::size_t, std::size_t>> pairs_in(
      std::string_view name, std::size_t column) const {
    const NetworkFile& file = *std::ranges::find(network_files(), name, &NetworkFile::name);
    graph::CsvReader reader(file.path_in(network_->folder), '|', false);
    std::vector<std::string> fields;
    std::ignore = reader.next(fields);
    std::vector<std::pair<std::size_t, std::size_t>> pairs;
    while (reader.next(fields))
      pairs.emplace_back(std::stoull(fields.at(0)), std::stoull(fields.at(column)));
    return pairs;
  }

  // Up to `count`, as some are drawn twice.
  static std::set<std::size_t> distinct(std::size_t count, const auto& draw) {
    std::set<std::size_t> drawn;
    for (; count > 0; --count) drawn.insert(draw());
    return drawn;
  }
  std::size_t any_tag() { return random_.rank_below(tag_count); }
  std::size_t tag_of(const Person& person) {
    return random_.chance(0.5) ? random_.pick(person.interests) : any_tag();
  }
  // A friend, or else anyone, and the more likely the more friends they have.
  std::size_t someone_near(const Person& person) {
    const bool is_friend = !person.friends.empty() && random_.chance(0.7);
    return random_.pick(is_friend ? person.friends : sociable_);
  }
  std::size_t soon_after(std::size_t time) { return time + random_.between(1, 7 * day_ms); }

  void add_places_and_organisations() {
    for (std::size_t place = 0; place < first_continent; ++place)
      out_.row("place_isPartOf_place", place, place_around(place));
    for (std::size_t id = 0; id < company_count + university_count; ++id) {
      const bool is_company = id < company_count;
      const std::string_view company_prefix = id % 8 == 0 ? "Air_" : "";
      const std::string name =
          fmt::format("{}{}", is_company ? company_prefix : "University_of_", invented_name(id));
      out_.row("organisation", id, is_company ? "company" : "university", name,
               "http://example.org/" + name);
      out_.row("organisation_isLocatedIn_place", id,
               is_company ? id % country_count : country_count + id % city_count);
    }
  }

  void add_tags() {
    struct NamedClass {
      const char* name;
      std::size_t parent;
    };
    constexpr auto named = std::to_array<NamedClass>(
        {{"Thing", 0}, {"Agent", 0}, {"Person", 1}, {"Place", 0}, {"Monarch", 2}, {"Country", 3}});
    for (std::size_t id = 0; id < tag_class_count; ++id) {
      const bool is_named = id < named.size();
      const std::string name = is_named ? named.at(id).name : invented_name(id);
      out_.row("tagclass", id, name, "http://example.org/" + name);
      if (id > 0)
        out_.row("tagclass_isSubclassOf_tagclass", id,
                 is_named ? named.at(id).parent : random_.rank_below(id));
    }
    for (std::size_t tag = 0; tag < tag_count; ++tag) {
      out_.row("tag", tag, tag_name(tag), "http://example.org/" + tag_name(tag));
      out_.row("tag_hasType_tagclass", tag, 2 + random_.rank_below(tag_class_count - 2));
    }
  }

  void add_person(std::size_t id, std::size_t country) {
    const std::set<std::size_t> interests =
        distinct(random_.size_between(4, 80), [&] { return any_tag(); });
    persons_[id] = {.country = country, .interests = {interests.begin(), interests.end()}};
    for (const std::size_t tag : interests) out_.row("person_hasInterest_tag", id, tag);
    if (random_.chance(0.8)) {
      const std::size_t university = company_count + random_.rank_below(university_count);
      out_.row("person_studyAt_organisation", id, university, random_.between(1999, 2012));
    }
    const auto employer = [&] {
      const std::size_t seat = random_.chance(0.9) ? country : random_.below(country_count);
      return seat + country_count * random_.below(company_count / country_count);
    };
    for (const std::size_t company : distinct(random_.between(1, 4), employer))
      out_.row("person_workAt_organisation", id, company, random_.between(1999, 2013));
  }

  void add_messages(const std::string& kind, double tagged_share, double most_tags) {
    const std::string places = kind + "_isLocatedIn_place";
    const std::string tags = kind + "_hasTag_tag";
    const std::string likes = "person_likes_" + kind;
    // Both files are in one order.
    const auto times = pairs_in(kind, kind == "post" ? 2 : 1);
    const auto authors = pairs_in(kind + "_hasCreator_person", 1);
    for (std::size_t at = 0; at < authors.size(); ++at) {
      const auto [id, author_id] = authors[at];
      authors_[id] = author_id;
      const Person& author = persons_.at(author_id);
      const bool is_abroad = random_.chance(0.05);
      out_.row(places, id, is_abroad ? random_.rank_below(country_count) : author.country);
      const std::size_t tags_due =
          random_.chance(tagged_share) ? random_.size_between(1, most_tags + 1) : 0;
      for (const std::size_t tag : distinct(tags_due, [&] { return tag_of(author); }))
        out_.row(tags, id, tag);
      const std::size_t likes_due = random_.chance(0.03) ? random_.size_between(1, 80) : 0;
      for (const std::size_t fan : distinct(likes_due, [&] { return someone_near(author); }))
        out_.row(likes, fan, id, soon_after(times.at(at).second));
    }
  }

  void add_forums() {
    std::unordered_map<std::size_t, Numbers> writers;
    for (const auto& [forum, post] : pairs_in("forum_containerOf_post", 1))
      writers[forum].push_back(authors_.at(post));
    const auto times = pairs_in("forum", 2);
    const auto moderators = pairs_in("forum_hasModerator_person", 1);
    for (std::size_t at = 0; at < moderators.size(); ++at) {
      const auto [forum, moderator_id] = moderators[at];
      const Person& moderator = persons_.at(moderator_id);
      for (const std::size_t tag :
           distinct(random_.size_between(1, 10), [&] { return tag_of(moderator); }))
        out_.row("forum_hasTag_tag", forum, tag);
      const double most_members = random_.chance(0.01) ? 1500 : 24;
      std::set<std::size_t> members =
          distinct(random_.size_between(1, most_members), [&] { return someone_near(moderator); });
      members.insert(writers[forum].begin(), writers[forum].end());
      members.erase(moderator_id);
      for (const std::size_t member : members)
        out_.row("forum_hasMember_person", forum, member, soon_after(times.at(at).second));
    }
  }

  // Queries start at someone with more friends than 19 in 20 have, and end at a quiet person.
  [[nodiscard]] StandIns stand_ins() const {
    std::vector<std::pair<std::size_t, std::size_t>> by_friends;
    by_friends.reserve(persons_.size());
    for (const auto& [id, person] : persons_) by_friends.emplace_back(person.friends.size(), id);
    std::ranges::sort(by_friends);
    const auto person = [&](std::size_t percentile) {
      return std::to_string(by_friends.at(by_friends.size() * percentile / 100).second);
    };
    return {{"id", person(95)},
            {"personId", person(95)},
            {"person1Id", person(50)},
            {"person2Id", person(30)},
            {"ids", fmt::format("[{},{},{},{}]", person(30), person(50), person(95), person(99))},
            {"countryName", graph::to_json(place_name(5))},
            {"countryXName", graph::to_json(place_name(5))},
            {"countryYName", graph::to_json(place_name(8))},
            {"tagName", graph::to_json(tag_name(famous_tag))}};
  }

  const Network* network_;
  NetworkOutput out_;
  Random random_{2};
  std::unordered_map<std::size_t, Person> persons_;
  std::unordered_map<std::size_t, std::size_t> authors_;  // By message.
  Numbers sociable_;                                      // Each person, once for each friend.
};

}  // namespace

StandIns complete_network(Network& network) {
  StandIns stand_ins = NetworkCompleter(network).write();
  std::ranges::copy(further_files(), std::back_inserter(network.files));
  survey(network);
  return stand_ins;
}

}  // namespace annals::bench
