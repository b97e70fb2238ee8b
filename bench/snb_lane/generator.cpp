// An invented social network.
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "base/time.hpp"
#include "harness/random.hpp"
#include "snb_lane/network_output.hpp"
#include "snb_lane/vocabulary.hpp"

namespace annals::bench {
namespace {

constexpr Time network_start = 1'262'304'000'000;
constexpr std::size_t network_span_ms = 1000 * day_ms;
constexpr std::size_t first_name_count = 600;

// The official counts at factors 0.1, 1 and 10 lie close to powers of the factor.
struct NetworkSize {
  explicit NetworkSize(double factor)
      : persons(scaled(9892, 0.815, factor)),
        friendships(scaled(180'500, 1.07, factor)),
        forums(scaled(90'492, 0.82, factor)),
        posts(scaled(1'003'605, 0.868, factor)),
        comments(scaled(2'052'169, factor < 1 ? 1.133 : 1.028, factor)) {}

  static std::size_t scaled(double count, double power, double factor) {
    return static_cast<std::size_t>(count * std::pow(factor, power));
  }

  std::size_t persons;
  std::size_t friendships;
  std::size_t forums;
  std::size_t posts;
  std::size_t comments;
};

class NetworkWriter {
 public:
  NetworkWriter(const std::string& folder, double factor)
      : size_(factor), out_(folder, network_files()) {}

  std::vector<KnownAnswer> write() {
    for (std::size_t at = 0; at < place_count; ++at)
      row("place", at, place_name(at), "http://example.org/" + place_name(at), type_of_place(at));
    for (std::size_t at = 0; at < size_.persons; ++at)
      add_person(person_id(at), first_name(random_.rank_below(first_name_count)), name());
    add_friendships();
    std::size_t posts = 0;
    for (std::size_t forum = 1; forum <= size_.forums; ++forum) {
      const std::size_t moderator = busy_person();
      add_forum(forum, "Wall of " + name(), moderator);
      for (; posts < size_.posts * forum / size_.forums; ++posts)
        add_thread(forum, moderator, posts);
    }
    std::vector<KnownAnswer> known = add_known_cases();
    out_.finish();
    return known;
  }

 private:
  void row(std::string_view file, const auto&... fields) { out_.row(file, fields...); }

  // Two busy people have short ids, which a query can spell out.
  static std::size_t person_id(std::size_t place) {
    if (place == 20) return 94;
    if (place == 30) return 143;
    return (place % 16 << 41) + 1000 + place;
  }
  // A few are very busy, and many hardly write.
  std::size_t busy_place() {
    return random_.below(
        random_.below(random_.chance(0.3) ? random_.below(size_.persons) + 1 : size_.persons) + 1);
  }
  std::size_t busy_person() { return person_id(busy_place()); }
  std::string name() {
    return random_.characters("ABDEKLMNRST", 1) +
           random_.characters("aeioulmnrst", random_.between(3, 8));
  }
  static std::string address_of(std::size_t person) {
    return fmt::format("{}.{}.0.{}", 1 + person % 223, person % 251, person % 256);
  }
  // People mostly write from home.
  std::string address_near(std::size_t person) {
    return address_of(random_.chance(0.9) ? person : random_.below(SIZE_MAX));
  }
  static std::string_view browser_of(std::size_t person) {
    constexpr std::array browsers{"Firefox", "Chrome", "Internet Explorer", "Firefox", "Chrome",
                                  "Safari",  "Opera"};
    return browsers.at(person % browsers.size());
  }
  std::string text(std::size_t bytes) {
    const bool names_someone = bytes > 50 && random_.chance(0.01);
    const std::string start = names_someone ? "About " + tag_name(famous_tag) + ", " : "A";
    return start + random_.characters("aeiou  lmnrstdk", bytes) + ".";
  }
  Time any_time() { return network_start + static_cast<Time>(random_.below(network_span_ms)); }

  void add_person(std::size_t id, const std::string& called, const std::string& family) {
    row("person", id, called, family + "son", random_.chance(0.5) ? "female" : "male",
        random_.below(7000) * day_ms, any_time(), address_of(id), browser_of(id));
    const std::size_t country = random_.rank_below(country_count);
    const std::size_t city =
        country + country_count * random_.between(1, city_count / country_count);
    row("person_isLocatedIn_place", id, city);
  }

  void add_friendships() {
    std::set<std::pair<std::size_t, std::size_t>> pairs;
    while (pairs.size() < size_.friendships) {
      const std::pair<std::size_t, std::size_t> pair = std::minmax({busy_person(), busy_person()});
      if (pair.first != pair.second && pairs.insert(pair).second)
        row("person_knows_person", pair.first, pair.second, any_time());
    }
  }

  void add_forum(std::size_t id, const std::string& title, std::size_t moderator) {
    row("forum", id, title, any_time());
    row("forum_hasModerator_person", id, moderator);
  }

  void add_post(std::size_t id, std::size_t forum, std::size_t author, Time time,
                const std::string& content) {
    row("post", id, content.empty() ? fmt::format("photo{}.jpg", id) : "", time,
        address_near(author), browser_of(author), content.empty() ? "" : "en", content,
        content.size());
    row("post_hasCreator_person", id, author);
    row("forum_containerOf_post", forum, id);
  }

  void add_comment(std::size_t id, std::size_t parent, bool is_of_post, std::size_t author,
                   Time time, const std::string& content) {
    row("comment", id, time, address_near(author), browser_of(author), content, content.size());
    row("comment_hasCreator_person", id, author);
    row(is_of_post ? "comment_replyOf_post" : "comment_replyOf_comment", id, parent);
  }

  // Three posts in four are photos, which nobody replies to. An id starts with its month.
  void add_thread(std::size_t forum, std::size_t moderator, std::size_t place) {
    Time time = any_time();
    const auto new_id = [&] {
      return (static_cast<std::size_t>((time - network_start) / (30 * day_ms) + 1) << 36) +
             ++messages_;
    };
    const bool is_photo = place % 4 != 0;
    std::vector<std::size_t> thread{new_id()};
    add_post(thread.front(), forum, is_photo ? moderator : busy_person(), time,
             is_photo ? "" : text(random_.size_between(80, 250)));
    const std::size_t due = size_.comments * (place + 1) / size_.posts - comments_;
    for (std::size_t left = is_photo ? 0 : std::min(due, random_.size_between(1, 40)); left > 0;
         --left, ++comments_) {
      const std::size_t parent = random_.chance(0.35) ? thread.front() : random_.pick(thread);
      time += static_cast<Time>(random_.between(1, hour_ms));
      thread.push_back(new_id());
      add_comment(thread.back(), parent, parent == thread.front(), busy_person(), time,
                  text(random_.chance(0.65) ? 3 : random_.size_between(70, 180)));
    }
  }

  // Ids of different lengths at one time, and a deep chain of replies.
  std::vector<KnownAnswer> add_known_cases() {
    add_person(1, "Tie", "Tie");
    add_person(2, "Deep", "Deep");
    add_forum(0, "Known", 2);
    KnownAnswer ties{1, 1};
    for (std::size_t id = 1014; id >= 1000; --id) add_post(id, 0, 1, network_start, "tie");
    for (std::size_t id = 120; id <= 129; ++id) {
      add_post(id, 0, 1, network_start, "tie");
      ties.rows.push_back(
          fmt::format(R"([{0},"tie",{1},{0},1,"Tie","Tieson"])", id, network_start));
    }
    for (std::size_t id = 2001; id <= 2025; ++id)
      add_comment(id, id == 2001 ? 120 : id - 1, id == 2001, 2, network_start, "deep");
    return {ties,
            {5, 2025, {R"([0,"Known",2,"Deep","Deepson"])"}},
            {6, 2024, {fmt::format(R"([2025,"deep",{},2,"Deep","Deepson",false])", network_start)}},
            {0, 3},
            {3, 3}};
  }

  NetworkSize size_;
  NetworkOutput out_;
  Random random_{1};
  std::size_t messages_ = 0;
  std::size_t comments_ = 0;
};

}  // namespace

Network generate_network(const std::string& folder, double factor) {
  Network network{.label = fmt::format("factor {}", factor),
                  .folder = folder,
                  .known = NetworkWriter(folder, factor).write()};
  survey(network);
  return network;
}

}  // namespace annals::bench
