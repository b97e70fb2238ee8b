#include "search/nearest.hpp"

#include <algorithm>
#include <set>

#include "history/index/vectors.hpp"
#include "search/matcher.hpp"

namespace annals::search {
namespace {

// Texts on unrelated subjects score up to about this.
constexpr float least_cosine = 0.25F;
constexpr std::size_t passages_wanted = 30;
constexpr std::size_t passages_a_session = 2;
// Bounds the blocks that are read when filters refuse most passages.
constexpr std::size_t max_passages_checked = 300;

using history::Neighbour;

std::optional<Hit> read_passage(history::Store& store, const SearchPlan& plan,
                                const Neighbour& neighbour, Matcher& matcher) {
  const std::vector<history::BlockHeader> headers = history::find_blocks(store, {neighbour.block});
  if (headers.empty() ||
      !plan.filter.admits(history::EntryMeta::at(headers.front().meta, neighbour.slot)))
    return std::nullopt;
  history::UnpackedBlock block;
  block.unpack(history::load_body(store, neighbour.block));
  const Event event = std::move(block.details().at(neighbour.slot).event);
  if (!plan.filter.admits(event)) return std::nullopt;
  const std::string_view text = neighbour.range.in(block.texts().at(neighbour.slot));
  std::optional<TextMatch> match = matcher.match(text);
  Hit hit = make_hit(headers.front(), neighbour.slot, event,
                     match ? std::move(match->snippet) : make_snippet(text, {}, {}));
  hit.score = neighbour.cosine;
  return hit;
}

}  // namespace

Nearest find_nearest(history::Store& store, const SearchPlan& plan, const Query& query,
                     std::span<const float> vector) {
  std::set<history::SessionId> sessions;
  for (const history::SessionSize& session : plan.sessions) sessions.insert(session.id);
  Nearest nearest;
  std::vector<Neighbour> neighbours = history::compare_vectors(store, sessions, vector);
  for (const Neighbour& neighbour : neighbours) {
    float& best = nearest.cosines[neighbour.session];
    best = std::max(best, neighbour.cosine);
  }
  std::erase_if(neighbours, [](const Neighbour& one) { return one.cosine < least_cosine; });
  std::ranges::stable_sort(neighbours, std::greater(), &Neighbour::cosine);

  Matcher matcher(query);
  std::map<history::SessionId, std::size_t> taken;
  std::set<std::pair<history::BlockId, std::size_t>> checked;
  for (const Neighbour& neighbour : neighbours) {
    if (nearest.hits.size() == passages_wanted || checked.size() == max_passages_checked ||
        plan.stop.requested())
      break;
    if (taken[neighbour.session] >=
            std::max(passages_a_session, passages_wanted / sessions.size()) ||
        !checked.emplace(neighbour.block, neighbour.slot).second)
      continue;
    if (std::optional<Hit> hit = read_passage(store, plan, neighbour, matcher)) {
      nearest.hits.push_back(std::move(*hit));
      ++taken[neighbour.session];
    }
  }
  return nearest;
}

}  // namespace annals::search
