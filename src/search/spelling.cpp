#include "search/spelling.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "history/index/words.hpp"
#include "search/candidates.hpp"

namespace annals::search {
namespace {

// A shorter word is one slip away from too many others.
constexpr std::size_t shortest_corrected_word = 5;
constexpr std::size_t shortest_word_with_a_wrong_start = 8;
constexpr std::size_t longest_corrected_word = 24;
constexpr std::size_t max_corrected_words = 4;
constexpr std::size_t entries_read_for_a_spelling = 16;

// With a letter left out, added, changed, or swapped with the next.
std::set<std::string> words_one_slip_from(const std::string& word) {
  std::set<std::string> words;
  for (std::size_t at = 0; at <= word.size(); ++at) {
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      words.insert(std::string(word).insert(at, 1, letter));
      if (at < word.size()) words.insert(std::string(word).replace(at, 1, 1, letter));
    }
    if (at < word.size()) words.insert(std::string(word).erase(at, 1));
    if (at + 1 >= word.size()) continue;
    std::string swapped = word;
    std::swap(swapped[at], swapped[at + 1]);
    words.insert(swapped);
  }
  // People seldom get the first letter wrong, and "bread" is not "read".
  if (word.size() < shortest_word_with_a_wrong_start)
    std::erase_if(words, [&](const std::string& other) { return other.front() != word.front(); });
  return words;
}

class Speller {
 public:
  Speller(history::Store& store, const SearchPlan& plan)
      : store_(&store), directory_(store, plan) {}

  // Each part of an identifier is corrected by itself.
  [[nodiscard]] std::string corrected(std::string_view text) {
    std::string result;
    std::size_t done = 0;
    std::vector<TextRange> parts;
    for (auto word = history::next_word(text, 0); word;
         word = history::next_word(text, word->span.end)) {
      history::split_identifier(word->span.in(text), parts);
      for (const TextRange part : parts) {
        const std::string_view typed = part.in(word->span.in(text));
        std::string meant = meant_by(to_lower(typed));
        if (meant.empty()) continue;
        if (is_upper(typed.front())) meant.front() = static_cast<char>(meant.front() - 'a' + 'A');
        const std::size_t begin = word->span.begin + part.begin;
        result.append(text.substr(done, begin - done)).append(meant);
        done = begin + typed.size();
      }
    }
    return result.append(text.substr(done));
  }

 private:
  [[nodiscard]] std::vector<history::Posting> in_plan(std::vector<history::Posting> postings) {
    directory_.load(postings);
    std::erase_if(postings, [&](const history::Posting& posting) {
      return directory_.find(history::block_of(posting.entry)) == nullptr;
    });
    return postings;
  }

  // The commonest neighbour. Empty if the word is known, or has none.
  [[nodiscard]] std::string meant_by(const std::string& word) {
    if (word.size() < shortest_corrected_word || word.size() > longest_corrected_word ||
        !std::ranges::all_of(word, is_lower) ||
        !in_plan(history::postings_of(*store_, vocabulary_.term_of_whole(word))).empty())
      return {};
    std::map<history::Term, std::vector<std::string>> neighbours;
    for (const std::string& neighbour : words_one_slip_from(word))
      neighbours[vocabulary_.term_of_whole(neighbour)].push_back(neighbour);
    std::vector<history::Term> terms;
    terms.reserve(neighbours.size());
    for (const auto& [term, spellings] : neighbours) terms.push_back(term);

    std::vector<history::Posting> commonest;
    history::Term best = 0;
    auto term = terms.begin();
    for (std::vector<history::Posting>& postings : history::postings_of_each(*store_, terms)) {
      postings = in_plan(std::move(postings));
      if (postings.size() > commonest.size()) {
        commonest = std::move(postings);
        best = *term;
      }
      ++term;
    }
    return best == 0 ? "" : spelling_in(commonest, best, neighbours[best]);
  }

  // Several spellings share a stem, and not all are words. So one is taken from the text.
  [[nodiscard]] std::string spelling_in(const std::vector<history::Posting>& postings,
                                        history::Term term,
                                        const std::vector<std::string>& spellings) {
    std::string other_form;
    history::UnpackedBlock block;
    std::vector<TextRange> parts;
    for (const history::Posting& posting :
         std::span(postings).last(std::min(postings.size(), entries_read_for_a_spelling))) {
      block.unpack(history::load_body(*store_, history::block_of(posting.entry)));
      const std::string_view text = block.texts().at(history::slot_of(posting.entry));
      for (auto word = history::next_word(text, 0); word;
           word = history::next_word(text, word->span.end)) {
        const std::span<const history::Term> terms = vocabulary_.terms_of(word->span.in(text));
        const auto at = static_cast<std::size_t>(std::ranges::find(terms, term) - terms.begin());
        if (at == terms.size()) continue;
        history::split_identifier(word->span.in(text), parts);
        other_form =
            to_lower(at < parts.size() ? parts[at].in(word->span.in(text)) : word->span.in(text));
        if (std::ranges::count(spellings, other_form) > 0) return other_form;
      }
    }
    return other_form;
  }

  history::Store* store_;
  BlockDirectory directory_;
  history::Vocabulary vocabulary_;
};

}  // namespace

std::vector<Correction> correct_spelling(history::Store& store, const SearchPlan& plan,
                                         const Query& query, std::uint64_t unknown_words) {
  std::vector<Correction> corrections;
  Speller speller(store, plan);
  std::size_t tried = 0;
  for (std::size_t at = 0; at < query.words.size() && tried < max_corrected_words; ++at) {
    const QueryWord& word = query.words[at];
    if ((unknown_words >> at & 1) == 0 || word.is_required || word.is_date || plan.stop.requested())
      continue;
    ++tried;
    if (std::string meant = speller.corrected(word.text); meant != word.text)
      corrections.push_back({word.text, std::move(meant)});
  }
  return corrections;
}

std::string with_corrections(std::string query, const std::vector<Correction>& corrections) {
  for (const auto& [typed, meant] : corrections) {
    for (auto word = history::next_word(query, 0); word;
         word = history::next_word(query, word->span.end)) {
      const std::size_t end = word->span.begin + typed.size();
      if (query.compare(word->span.begin, typed.size(), typed) != 0 ||
          (end < query.size() && is_alnum(query[end])))
        continue;
      query.replace(word->span.begin, typed.size(), meant);
      break;
    }
  }
  return query;
}

}  // namespace annals::search
