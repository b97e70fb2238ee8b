#include "history/word_index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <utility>

#include "base/parallel.hpp"
#include "history/words.hpp"

namespace annals::history {
namespace {

// A term that occurs once has no suffix. The others have the byte 1 to 4, for 2, 3-4, 5-8 and
// more, which sorts before any letter: so all forms of a term are neighbours in the index.
constexpr std::array<float, 5> frequency_of_suffix{1, 2, 3.4F, 6, 14};

char suffix_for(std::uint32_t count) {
  return static_cast<char>(std::min<std::size_t>(std::bit_width(count - 1), 4));
}

constexpr std::size_t blocks_a_rebuild_step = 256;

}  // namespace

std::string date_term(Date date) {
  return fmt::format("@{}-{}-{}", date.year, date.month, date.day);
}

void TermCounter::count(std::string_view word) {
  const std::span<const TermId> terms = vocabulary_.terms_of(word);
  if (counts_.size() < vocabulary_.term_count()) counts_.resize(2 * vocabulary_.term_count());
  for (const TermId term : terms) {
    if (counts_[term]++ == 0) seen_.push_back(term);
  }
}

void TermCounter::analyse(Entry& entry) {
  entry.words = 0;
  entry.terms.clear();
  if (!entry.is_searchable()) return;
  vocabulary_.forget_if_large();

  const std::string_view text = entry.event.text;
  Word previous;
  while (const std::optional<Word> word = next_word(text, previous.span.end)) {
    const Span span = word->span;
    count(text.substr(span.begin, span.end - span.begin));
    // Without spaces to mark words, each pair of neighbours is a term too.
    if (word->is_ideograph && previous.is_ideograph && previous.span.end == span.begin) {
      count(text.substr(previous.span.begin, span.end - previous.span.begin));
    }
    ++entry.words;
    previous = *word;
  }

  for (const TermId term : seen_) {
    const char suffix = suffix_for(std::exchange(counts_[term], 0));
    if (vocabulary_.text(term).empty()) continue;
    entry.terms += vocabulary_.text(term);
    if (suffix != 0) entry.terms += suffix;
    entry.terms += ' ';
  }
  seen_.clear();

  if (entry.event.kind != logs::EventKind::prompt || entry.event.time == 0) return;
  const auto [year, month, day] = date_of(entry.event.time);
  for (const Date date :
       {Date{year, month, day}, {year, month, 0}, {0, month, day}, {0, month, 0}}) {
    entry.terms += date_term(date) + ' ';
  }
}

void index_entry(Store& store, EntryId id, const Entry& entry) {
  if (entry.terms.empty()) return;
  store.db().execute("INSERT INTO words(rowid, terms) VALUES (?, ?)", id, entry.terms);
}

void unindex_entry(Store& store, EntryId id, const Entry& entry) {
  if (entry.terms.empty()) return;
  store.db().execute("INSERT INTO words(words, rowid, terms) VALUES ('delete', ?, ?)", id,
                     entry.terms);
}

void rebuild_word_index(Store& store) {
  store.db().execute("INSERT INTO words(words) VALUES ('delete-all')");
  std::vector<TermCounter> counters(core_count());
  for (BlockId last = 0;;) {
    std::vector<BlockId> ids;
    for (db::Rows rows = store.db().query("SELECT id FROM blocks WHERE id > ? ORDER BY id LIMIT ?",
                                          last, blocks_a_rebuild_step);
         rows.next();) {
      ids.push_back(last = rows.integer(0));
    }
    if (ids.empty()) break;

    std::vector<std::vector<Entry>> blocks(ids.size());
    visit_blocks(store, ids, {},
                 [&](std::size_t index, const UnpackedBlock& block, std::size_t thread) {
                   blocks[index] = block.entries();
                   for (Entry& entry : blocks[index]) {
                     counters[thread].analyse(entry);
                     entry.event = {};
                   }
                   return true;
                 });
    for (std::size_t index = 0; index < ids.size(); ++index) {
      std::size_t slot = 0;
      for (const Entry& entry : blocks[index])
        index_entry(store, entry_id(ids[index], slot++), entry);
    }
  }
  store.set("tokenizer", Vocabulary().version());
}

bool word_index_is_current(Store& store) {
  return store.setting("tokenizer") == Vocabulary().version();
}

std::vector<Posting> postings_of(Store& store, const std::string& term) {
  const std::string last_form = term + static_cast<char>(frequency_of_suffix.size() - 1);
  db::Rows rows = store.db().query("SELECT term, doc FROM postings WHERE term >= ? AND term <= ?",
                                   term, last_form);
  std::vector<Posting> postings;
  std::ptrdiff_t merged = 0;  // Each form's postings arrive in order.
  const auto merge_last_form = [&] {
    std::ranges::inplace_merge(postings, postings.begin() + merged, {}, &Posting::entry);
    merged = std::ssize(postings);
  };
  while (rows.next()) {
    const std::string_view form = rows.bytes(0);
    const float frequency = frequency_of_suffix.at(
        form.size() > term.size() ? static_cast<std::size_t>(form.back()) : 0);
    if (!postings.empty() && postings.back().frequency != frequency) merge_last_form();
    postings.push_back({rows.integer(1), frequency});
  }
  merge_last_form();
  return postings;
}

}  // namespace annals::history
