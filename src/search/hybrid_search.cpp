#include "search/hybrid_search.hpp"

#include <algorithm>
#include <set>

#include "base/os/parallel.hpp"
#include "base/text.hpp"
#include "history/index/vectors.hpp"
#include "search/fusion.hpp"
#include "search/ranked_search.hpp"
#include "search/scan.hpp"
#include "search/spelling.hpp"

namespace annals::search {
namespace {

constexpr std::size_t tokens_of_a_query = 64;
constexpr std::size_t shortest_id_prefix = 6;

std::string_view without_enclosing_quotes(std::string_view query) {
  query = trim(query);
  const bool is_enclosed =
      query.size() > 2 && query.front() == '"' && query.find('"', 1) == query.size() - 1;
  return is_enclosed ? query.substr(1, query.size() - 2) : query;
}

// The first event of each session whose id starts so. A plain word is not taken for one.
std::vector<Hit> sessions_named_by(history::Store& store, const SearchPlan& plan,
                                   std::string_view id) {
  if (id.size() < shortest_id_prefix || contains(id, " ") || std::ranges::all_of(id, is_alpha))
    return {};
  const std::vector<history::SessionId> named = store.db().integers(
      "SELECT id FROM sessions "
      "WHERE (name >= ?1 AND name < ?1 || ?3) OR (name >= ?2 AND name < ?2 || ?3)",
      id, to_lower(id), "\U0010FFFF");
  SearchPlan of_those = plan;
  std::erase_if(of_those.sessions, [&](const history::SessionSize& session) {
    return std::ranges::count(named, session.id) == 0;
  });
  of_those.per_session = 1;
  return of_those.sessions.empty() ? std::vector<Hit>()
                                   : scan(store, of_those, Needle::anything()).hits;
}

// `first`, and then those of `rest` that it lacks, within the cap on each session.
std::vector<Hit> joined_hits(std::vector<Hit> first, std::vector<Hit> rest,
                             std::size_t per_session) {
  std::ranges::move(rest, std::back_inserter(first));
  std::map<history::SessionId, std::set<std::int64_t>> shown;
  std::erase_if(first, [&](const Hit& hit) {
    std::set<std::int64_t>& of_session = shown[hit.session];
    return of_session.size() >= per_session || !of_session.insert(hit.seq).second;
  });
  return first;
}

// An identifier, a phrase, or a word or an error that was found as it was typed needs no model.
bool is_exact(const Query& query, const Findings& findings) {
  if (!query.phrases.empty() || query.words.empty() || query.is_only_a_date()) return true;
  if (query.words.size() > 1) return findings.has_query_in_a_row;
  const QueryWord& word = query.words.front();
  return !findings.hits.empty() || word.parts.size() > 1 ||
         !std::ranges::all_of(word.text, is_alpha);
}

void rank_with_model(history::Store& store, const std::string& models_folder,
                     const SearchPlan& plan, const std::string& text, SearchResult& result) try {
  std::vector<Hit>& hits = result.findings.hits;
  model::Client model(models_folder, core_count());
  Nearest nearest;
  const bool has_vectors = history::vectors_are_current(store);
  if (has_vectors)
    nearest = find_nearest(store, plan, parse_query(text),
                           model.embed({text}, tokens_of_a_query).front());
  std::vector<FusedSession> sessions =
      fuse(std::span(hits).first(std::min(hits.size(), fused_word_hits)), nearest);
  if (!plan.stop.requested()) rerank(model, text, sessions);
  std::vector<Hit> fused;
  for (FusedSession& session : sessions) std::ranges::move(session.hits, std::back_inserter(fused));
  hits = joined_hits(std::move(fused), std::move(hits), plan.per_session);
  result.ranking = has_vectors ? Ranking::meaning : Ranking::reranked;
} catch (const Error& error) {
  result.model_fault = error;
}

}  // namespace

void hybrid_search(history::Store& store, const SearchRequest& request, const SearchPlan& plan,
                   SearchResult& result) {
  Findings& findings = result.findings;
  std::string text = request.query;
  Query query = parse_query(text);
  SearchPlan wider = plan;
  if (!request.models_folder.empty() && query.words.size() > 1)
    wider.wanted = std::max(plan.wanted, fused_word_hits);
  findings = ranked_search(store, wider, query);
  if (std::vector<Hit> named = sessions_named_by(store, plan, trim(text)); !named.empty()) {
    findings.hits = joined_hits(std::move(named), std::move(findings.hits), plan.per_session);
    return;
  }
  if (findings.stopped != StopReason::none) return;

  const std::uint64_t unknown_words = findings.unknown_words;
  if (findings.hits.empty()) {
    result.mode = SearchMode::literal;
    findings = scan(store, plan, Needle::literal(without_enclosing_quotes(text), true));
    if (!findings.hits.empty() || findings.stopped != StopReason::none) return;
  }
  if (unknown_words != 0) result.corrections = correct_spelling(store, plan, query, unknown_words);
  if (request.is_known_elsewhere)
    std::erase_if(result.corrections,
                  [&](const Correction& one) { return request.is_known_elsewhere(one.typed); });
  if (!result.corrections.empty()) {
    text = with_corrections(text, result.corrections);
    query = parse_query(text);
    findings = ranked_search(store, wider, query);
  }
  if (!request.models_folder.empty() && !is_exact(query, findings)) {
    if (!plan.stop.requested()) rank_with_model(store, request.models_folder, plan, text, result);
    // The ranking may have been cut short.
    findings.stopped = plan.stop.reason();
  }
  if (!findings.hits.empty()) result.mode = SearchMode::words;
}

}  // namespace annals::search
