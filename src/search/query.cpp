#include "search/query.hpp"

#include <algorithm>

#include "base/local_time.hpp"
#include "base/text.hpp"
#include "history/index/vocabulary.hpp"
#include "history/index/words.hpp"
#include "search/query_dates.hpp"

namespace annals::search {
namespace {

// A longer run of ideographs is a sentence, and each pair in it counts as a word.
constexpr std::size_t max_ideographs_a_word = 4;

bool is_stop_word(std::string_view word) {
  constexpr std::string_view stop_words =
      " a about again an and any are as at be been but by can could did didn't do does "
      "doesn't don't for from had has have he her his how i i'm i've if in into is isn't it "
      "its me my of on or our she should so some than that the their them then there these "
      "they this those to us was wasn't we we're we've were what when where which who why "
      "will with would you your ";
  return contains(stop_words, " " + to_lower(word) + " ");
}

// What holds a path, an address or a hyphenated word together.
bool joins_words(std::string_view gap) {
  return gap == "::" || gap == "’" ||
         (gap.size() <= 3 && gap.find_first_not_of("-./\\@'") == std::string_view::npos);
}

// Runs of words that belong together, such as src/db/pool.ts, or 连接池.
std::vector<std::string_view> chunks_of(std::string_view text) {
  std::vector<std::string_view> chunks;
  history::Word previous;
  std::size_t begin = 0;
  while (const std::optional<history::Word> word = history::next_word(text, previous.span.end)) {
    const std::string_view gap =
        text.substr(previous.span.end, word->span.begin - previous.span.end);
    const bool continues = !chunks.empty() && word->is_ideograph == previous.is_ideograph &&
                           (word->is_ideograph ? gap.empty() : joins_words(gap));
    if (!continues) {
      begin = word->span.begin;
      chunks.emplace_back();
    }
    chunks.back() = text.substr(begin, word->span.end - begin);
    previous = *word;
  }
  return chunks;
}

std::string_view without_possessive(std::string_view chunk) {
  for (const std::string_view ending : {"'s", "’s"}) {
    if (chunk.ends_with(ending)) return chunk.substr(0, chunk.size() - ending.size());
  }
  return chunk;
}

class QueryBuilder {
 public:
  void add_phrase(std::string_view phrase) {
    if (trim(phrase).empty()) return;
    query_.phrases.push_back(comparable_form(trim(phrase)));
    for (const std::string_view chunk : chunks_of(phrase)) add_chunk(chunk, {.is_required = true});
  }

  void add_loose_words(std::string_view text) {
    std::vector<std::string_view> chunks = chunks_of(text);
    std::ranges::transform(chunks, chunks.begin(), without_possessive);
    const QueryDates dates = find_dates(chunks);
    query_.dates = dates.dates;
    query_.date_terms = dates.terms;
    // A query of only stop words is searched as it is.
    const bool keeps_stop_words = query_.words.empty() && std::ranges::all_of(chunks, is_stop_word);
    for (std::size_t i = 0; i < chunks.size(); ++i) {
      if (keeps_stop_words || !is_stop_word(chunks[i]))
        add_chunk(chunks[i], {.is_date = dates.is_part[i]});
    }
  }

  [[nodiscard]] Query take() { return std::move(query_); }

 private:
  void add_chunk(std::string_view chunk, QueryWord word) {
    const std::optional<history::Word> first = history::next_word(chunk, 0);
    if (!first) return;
    if (first->is_ideograph) {
      add_ideographs(chunk, word);
      return;
    }
    word.text = chunk;
    std::string whole;
    for (auto next = first; next; next = history::next_word(chunk, next->span.end)) {
      const std::string_view text = next->span.in(chunk);
      history::split_identifier(text, parts_);
      const std::size_t name_begin = whole.size();
      for (const TextRange part : parts_) {
        word.parts.push_back(vocabulary_.term_of_whole(part.in(text)));
        whole += part.in(text);
      }
      if (!parts_.empty())
        word.names.push_back(vocabulary_.term_of_whole(whole.substr(name_begin)));
    }
    word.whole = vocabulary_.term_of_whole(whole);
    word.index_terms = word.parts;
    if (word.names.size() == 1) word.names.clear();
    add(std::move(word));
  }

  void add_ideographs(std::string_view run, const QueryWord& model) {
    std::vector<std::string> characters;
    for (; !run.empty(); run.remove_prefix(characters.back().size())) {
      characters.emplace_back(first_characters(run, 1));
    }
    const std::size_t length = characters.size() <= max_ideographs_a_word ? characters.size() : 2;
    for (std::size_t first = 0; first + length <= characters.size(); ++first) {
      QueryWord word = model;
      for (std::size_t i = first; i < first + length; ++i) {
        word.parts.push_back(history::exact_term(characters[i]));
        if (i > first)
          word.index_terms.push_back(history::exact_term(characters[i - 1] + characters[i]));
      }
      if (length == 1) word.index_terms = word.parts;
      add(std::move(word));
    }
  }

  void add(QueryWord word) {
    std::vector<QueryWord>& words = query_.words;
    const bool is_new = std::ranges::find(words, word.parts, &QueryWord::parts) == words.end();
    if (!word.parts.empty() && is_new && words.size() < max_query_words)
      words.push_back(std::move(word));
  }

  history::Vocabulary vocabulary_;
  std::vector<TextRange> parts_;
  Query query_;
};

}  // namespace

bool Query::is_only_a_date() const {
  return !date_terms.empty() && std::ranges::all_of(words, &QueryWord::is_date);
}

bool Query::is_only_a_month() const {
  return is_only_a_date() &&
         std::ranges::any_of(dates, [](Date date) { return date.day == 0 && date.year == 0; });
}

bool Query::names_date_of(Time time) const {
  const Date local = local_date_of(time);
  return std::ranges::any_of(dates, [&](Date date) {
    return date.month == local.month && (date.year == 0 || date.year == local.year) &&
           (date.day == 0 || date.day == local.day);
  });
}

Query parse_query(std::string_view text) {
  std::string straight(text);
  for (const std::string_view curly : {"“", "”"}) replace_all(straight, curly, "\"");
  const std::vector<std::string_view> pieces = split(straight, '"');
  QueryBuilder builder;
  std::string loose;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    // A quote that is never closed is ordinary punctuation.
    const bool is_quoted = i % 2 == 1 && i + 1 < pieces.size();
    if (is_quoted) {
      builder.add_phrase(pieces[i]);
    } else {
      loose.append(pieces[i]).append(" ");
    }
  }
  builder.add_loose_words(loose);
  return builder.take();
}

std::string comparable_form(std::string_view text) {
  std::string form = history::fold(text);
  // In place and without a branch, as a search for a phrase puts each candidate's text through it.
  char* out = form.data();
  bool follows_space = false;
  for (const char c : form) {
    const bool is_gap = is_space(c);
    *out = is_gap ? ' ' : c;
    out += static_cast<int>(!is_gap) | static_cast<int>(!follows_space);
    follows_space = is_gap;
  }
  form.resize(static_cast<std::size_t>(out - form.data()));
  return form;
}

}  // namespace annals::search
