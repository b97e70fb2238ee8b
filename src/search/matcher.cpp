#include "search/matcher.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "history/index/words.hpp"
#include "search/plan.hpp"

namespace annals::search {
namespace {

constexpr std::size_t max_occurrences = 500;
// Reading stops this far past the last match, once all words are seen.
constexpr std::size_t patience_bytes = std::size_t{16} << 10;
constexpr std::size_t max_focus_span = 140;
constexpr std::size_t neighbour_gap_bytes = 12;
// Fewer than six words in a row can be shared by chance, unless they are a whole message.
constexpr std::size_t passage_words = 6;
constexpr std::size_t min_message_words = 3;
constexpr std::size_t passage_reach_bytes = 100;
constexpr std::size_t max_passage_anchors = 6;

std::uint64_t bit(std::size_t word) { return std::uint64_t{1} << word; }

bool has_phrase(std::string_view form, std::string_view phrase) {
  for (std::size_t at = form.find(phrase); at != std::string_view::npos;
       at = form.find(phrase, at + 1)) {
    const std::size_t end = at + phrase.size();
    const bool starts_inside = at > 0 && is_alnum(form[at - 1]) && is_alnum(phrase.front());
    const bool ends_inside = end < form.size() && is_alnum(form[end]) && is_alnum(phrase.back());
    if (!starts_inside && !ends_inside) return true;
  }
  return false;
}

bool has_phrases(std::string_view text, const std::vector<std::string>& phrases) {
  if (phrases.empty()) return true;
  const std::string form = comparable_form(text);
  return std::ranges::all_of(
      phrases, [&form](const std::string& phrase) { return has_phrase(form, phrase); });
}

// The first stretch that fits a snippet and holds the most different words, the closest together.
TextRange best_focus(const auto& found) {
  TextRange best;
  std::pair<int, int> best_merit{0, 0};
  for (auto first = found.begin(); first != found.end(); ++first) {
    std::uint64_t words = 0;
    for (auto last = first; last != found.end(); ++last) {
      const TextRange span{first->span.begin, std::max(first->span.end, last->span.end)};
      if (last != first && span.end - span.begin > max_focus_span) break;
      words |= bit(last->word);
      // Lengths count in steps of 16 bytes, so among near equals the first wins.
      const std::pair merit(std::popcount(words), -static_cast<int>((span.end - span.begin) / 16));
      if (merit > best_merit) std::tie(best, best_merit) = std::pair(span, merit);
    }
  }
  return best;
}

float closeness_of(const auto& found, std::size_t query_words) {
  std::uint64_t followed = 0;
  for (std::size_t i = 1; i < found.size(); ++i) {
    if (found[i].word == found[i - 1].word + 1 &&
        found[i].span.begin <= found[i - 1].span.end + neighbour_gap_bytes) {
      followed |= bit(found[i].word);
    }
  }
  return query_words > 1
             ? static_cast<float>(std::popcount(followed)) / static_cast<float>(query_words - 1)
             : 0;
}

std::vector<TextRange> without_overlaps(const auto& found) {
  std::vector<TextRange> spans;
  for (const auto& [span, word] : found) {
    if (spans.empty() || span.begin > spans.back().end) spans.push_back(span);
    spans.back().end = std::max(spans.back().end, span.end);
  }
  return spans;
}

// Hashes the runs of three to six words that overlap `anchor`, for quotes(). The lowest bit is set
// for a full run of six; a shorter one counts only if it is the whole of the earlier text.
void add_passages(std::string_view text, TextRange anchor, TextMatch& match) {
  const std::size_t from = anchor.begin - std::min(anchor.begin, passage_reach_bytes);
  const std::string_view near =
      text.substr(0, character_start(text, anchor.end + passage_reach_bytes));
  std::vector<TextRange> words;
  for (auto word = history::next_word(near, character_start(text, from)); word;
       word = history::next_word(near, word->span.end)) {
    words.push_back(word->span);
  }
  const bool is_whole_text = from == 0 && near.size() == text.size();
  for (std::size_t first = 0; first < words.size() && words[first].begin < anchor.end; ++first) {
    Hash run = 0;
    for (std::size_t count = 1; count <= passage_words && first + count <= words.size(); ++count) {
      const TextRange last = words[first + count - 1];
      run = hash_text(to_lower(last.in(text)), run);
      if (count < min_message_words || last.end <= anchor.begin) continue;
      match.passages.push_back(count == passage_words ? run | 1 : run & ~Hash{1});
      if (is_whole_text && count == words.size()) match.whole = match.passages.back();
    }
  }
}

}  // namespace

Matcher::Matcher(const Query& query) : query_(&query) {
  const auto admit = [this](history::Term term) {
    may_be_in_query_.set(term % may_be_in_query_.size());
  };
  for (const QueryWord& word : query.words) {
    admit(word.whole);
    std::ranges::for_each(word.parts, admit);
    std::ranges::for_each(word.names, admit);
  }
}

// Takes the text's next term, and records each query word that ends with it.
void Matcher::note_ends(history::Term term, TextRange span, bool is_part,
                        std::vector<Occurrence>& found) {
  if (!may_be_in_query_[term % may_be_in_query_.size()]) {
    if (is_part) run_.clear();
    return;
  }
  if (is_part) run_.push_back({term, span.begin});
  for (std::size_t word = 0; word < query_->words.size(); ++word) {
    const std::vector<history::Term>& parts = query_->words[word].parts;
    if (is_part && parts.size() <= run_.size() &&
        std::ranges::equal(parts, std::span(run_).last(parts.size()), {}, {}, &Part::term)) {
      found.push_back({{run_[run_.size() - parts.size()].begin, span.end}, word});
    } else if (term == query_->words[word].whole) {
      found.push_back({span, word});
    }
  }
}

// Matches by whole words. Splitting into parts depends on case, so only this lets github.com match
// GitHub.com.
void Matcher::note_name(history::Term term, TextRange span, std::vector<Occurrence>& found) {
  if (!may_be_in_query_[term % may_be_in_query_.size()]) {
    names_.clear();
    return;
  }
  names_.push_back({term, span.begin});
  for (std::size_t word = 0; word < query_->words.size(); ++word) {
    const std::vector<history::Term>& names = query_->words[word].names;
    if (!names.empty() && names.size() <= names_.size() &&
        std::ranges::equal(names, std::span(names_).last(names.size()), {}, {}, &Part::term)) {
      const TextRange whole{names_[names_.size() - names.size()].begin, span.end};
      if (found.empty() || found.back().span != whole) found.push_back({whole, word});
    }
  }
}

std::vector<Matcher::Occurrence> Matcher::find_words(std::string_view text) {
  run_.clear();
  names_.clear();
  std::vector<Occurrence> found;
  std::uint64_t seen = 0;
  for (auto word = history::next_word(text, 0); word;
       word = history::next_word(text, word->span.end)) {
    const std::size_t known = found.size();
    const std::size_t begin = word->span.begin;
    const std::span<const history::Term> terms = vocabulary_.terms_of(word->span.in(text));
    if (terms.size() == 1) {
      note_ends(terms.front(), word->span, true, found);
    } else if (!terms.empty()) {
      history::split_identifier(word->span.in(text), spans_);
      for (std::size_t i = 0; i < spans_.size(); ++i) {
        note_ends(terms[i], {begin + spans_[i].begin, begin + spans_[i].end}, true, found);
      }
      note_ends(terms.back(), word->span, false, found);
    }

    if (!terms.empty()) note_name(terms.back(), word->span, found);
    const std::uint64_t seen_before = seen;
    for (const Occurrence& occurrence : std::span(found).subspan(known))
      seen |= bit(occurrence.word);
    // Past the limit, only the first occurrence of another word is kept.
    if (known >= max_occurrences && seen == seen_before) found.resize(known);
    if (std::popcount(seen) == std::ssize(query_->words) &&
        begin > found.back().span.end + patience_bytes)
      break;
  }
  std::ranges::stable_sort(found, {},
                           [](const Occurrence& occurrence) { return occurrence.span.begin; });
  return found;
}

std::optional<TextMatch> Matcher::match(std::string_view text) {
  if (query_->words.empty() || !has_phrases(text, query_->phrases)) return std::nullopt;
  const std::vector<Occurrence> found = find_words(text);
  if (found.empty()) return std::nullopt;

  const TextRange focus = best_focus(found);
  TextMatch match{.closeness = closeness_of(found, query_->words.size()),
                  .snippet = make_snippet(text, focus, without_overlaps(found))};
  add_passages(text, focus, match);
  for (std::size_t i = 0; i < found.size(); ++i) {
    match.words |= bit(found[i].word);
    if (i < max_passage_anchors) add_passages(text, found[i].span, match);
  }
  std::ranges::sort(match.passages);
  return match;
}

bool quotes(const TextMatch& later, const TextMatch& earlier) {
  const auto is_repeated = [&later](Hash run) {
    return std::ranges::binary_search(later.passages, run);
  };
  // A few words that are all of both messages were typed twice, not quoted.
  return (earlier.whole && earlier.whole != later.whole && is_repeated(*earlier.whole)) ||
         std::ranges::any_of(earlier.passages,
                             [&](Hash run) { return (run & 1) != 0 && is_repeated(run); });
}

}  // namespace annals::search
