#include "history/index/word_index.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <numeric>
#include <utility>

#include "base/os/parallel.hpp"
#include "history/index/derived_terms.hpp"
#include "history/index/words.hpp"

namespace annals::history {
namespace {

// Three 64-bit numbers have the term in their top 40 bits:
//
//   TermCounter::counts_       term | 0 (20 bits)                  | count (4 bits, stops at 15)
//   Entry::terms               term | 0 (21 bits)                  | frequency (3 bits)
//   WordIndexWriter::changes_  term | index in entries_ (21 bits)  | frequency (3 bits)
constexpr int below_term = 64 - term_bits;
constexpr std::uint64_t count_mask = 0xF;
constexpr std::size_t max_changes = std::size_t{1} << (below_term - frequency_bits);
// The count that ranking assumes for each Frequency.
constexpr std::array<float, frequency_mask + 1> typical_counts{0, 1, 2, 3.4F, 6, 14};
constexpr std::size_t blocks_a_rebuild_step = 256;

// A radix sort, which keeps each term's changes in their order.
void sort_by_term(std::vector<std::uint64_t>& changes, std::vector<std::uint64_t>& spare) {
  constexpr int digit_bits = 10;
  constexpr std::size_t digits = std::size_t{1} << digit_bits;
  spare.resize(changes.size());
  for (int shift = below_term; shift < 64; shift += digit_bits) {
    std::array<std::uint32_t, digits> starts{};
    for (const std::uint64_t change : changes) ++starts[(change >> shift) % digits];
    std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
    for (const std::uint64_t change : changes) spare[starts[(change >> shift) % digits]++] = change;
    changes.swap(spare);
  }
}

// The server's function returns (entry << 3) | frequency.
std::vector<std::vector<Listed>> listed_on_server(Store& store, std::span<const Term> terms) {
  std::vector<std::vector<Listed>> lists(terms.size());
  for (db::Rows rows =
           store.db().query("SELECT place, found FROM unnest(?) WITH ORDINALITY AS asked(term, "
                            "place), postings(term) AS found",
                            std::vector<std::int64_t>(terms.begin(), terms.end()));
       rows.next();) {
    const std::int64_t both = rows.integer(1);
    lists.at(static_cast<std::size_t>(rows.integer(0) - 1))
        .push_back({both >> frequency_bits, static_cast<Frequency>(both & frequency_mask)});
  }
  for (std::vector<Listed>& list : lists) std::ranges::sort(list, {}, &Listed::entry);
  return lists;
}

std::vector<Posting> postings_in(const std::vector<Listed>& list) {
  std::vector<Posting> postings;
  postings.reserve(list.size());
  for (const auto& [entry, frequency] : list)
    postings.push_back({entry, typical_counts[frequency]});
  return postings;
}

}  // namespace

Term date_term(Date date) {
  return exact_term(fmt::format("@{}-{}-{}", date.year, date.month, date.day));
}

std::size_t TermCounter::place_for(Term term) const {
  const std::size_t mask = counts_.size() - 1;
  std::size_t place = term & mask;
  while (counts_[place] != 0 && counts_[place] >> below_term != term) place = (place + 1) & mask;
  return place;
}

void TermCounter::count(Term term) {
  const std::size_t place = place_for(term);
  if (counts_[place] != 0) {
    counts_[place] += (counts_[place] & count_mask) != count_mask ? 1 : 0;
    return;
  }
  counts_[place] = term << below_term | 1;
  used_.push_back(place);
  // Double the table when it is half full.
  if (2 * used_.size() < counts_.size()) return;
  const auto old = std::exchange(counts_, std::vector<std::uint64_t>(2 * counts_.size()));
  for (std::size_t& used : used_) {
    const std::uint64_t counted = old[used];
    used = place_for(counted >> below_term);
    counts_[used] = counted;
  }
}

void TermCounter::analyse(Entry& entry) {
  entry.words = 0;
  entry.terms.clear();
  if (!entry.is_searchable()) return;

  const std::string_view text = entry.event.text;
  Word previous;
  // Most of a lookup is the wait for memory, so the places of several words are asked for at once.
  std::array<std::pair<std::string_view, Hash>, 16> waiting;
  std::size_t waiting_count = 0;
  const auto count_waiting = [&] {
    for (const auto& [word, hash] : std::span(waiting).first(std::exchange(waiting_count, 0))) {
      for (const Term term : vocabulary_.terms_of(word, hash)) count(term);
    }
  };
  while (const std::optional<Word> word = next_word(text, previous.span.end)) {
    const std::string_view spelling = word->span.in(text);
    waiting[waiting_count++] = {spelling, vocabulary_.prefetch(spelling)};
    if (waiting_count == waiting.size()) count_waiting();
    // Without spaces to mark words, each pair of neighbours is a term too.
    if (word->is_ideograph && previous.is_ideograph && previous.span.end == word->span.begin) {
      count(exact_term(TextRange{previous.span.begin, word->span.end}.in(text)));
    }
    ++entry.words;
    previous = *word;
  }
  count_waiting();
  if (entry.event.kind == EventKind::prompt && entry.event.time != 0) {
    const auto [year, month, day] = date_of(entry.event.time);
    for (const Date date :
         {Date{year, month, day}, {year, month, 0}, {0, month, day}, {0, month, 0}}) {
      count(date_term(date));
    }
  }

  for (const Term term : derived_terms_of(entry.event)) count(term);
  entry.terms.reserve(used_.size());
  for (const std::size_t place : used_) {
    const std::uint64_t counted = std::exchange(counts_[place], 0);
    // 1, 2, 3-4, 5-8, 9 or more.
    const std::uint64_t frequency = std::bit_width((counted & count_mask) - 1) + 1;
    entry.terms.push_back((counted & ~count_mask) | frequency);
  }
  used_.clear();
  // One huge entry must not leave the table too large for the processor's cache.
  if (counts_.size() > 8192) counts_ = std::vector<std::uint64_t>(8192);
}

void WordIndexWriter::note(EntryId id, const Entry& entry, std::uint64_t kept_of_frequency) {
  if (entry.terms.empty()) return;
  if (changes_.size() + entry.terms.size() > max_changes) flush();
  const std::uint64_t place = entries_.size() << frequency_bits;
  entries_.push_back(id);
  for (const std::uint64_t term : entry.terms) {
    changes_.push_back((term & (~frequency_mask | kept_of_frequency)) | place);
  }
}

void WordIndexWriter::flush() {
  if (changes_.empty()) return;
  sort_by_term(changes_, spare_);
  SegmentWriter segment(*store_);
  std::vector<Listed> list;
  Term term = 0;
  for (const std::uint64_t change : changes_) {
    if (change >> below_term != term) segment.add(std::exchange(term, change >> below_term), list);
    list.push_back({entries_[(change >> frequency_bits) % max_changes],
                    static_cast<Frequency>(change & frequency_mask)});
  }
  segment.add(term, list);
  segment.finish();
  changes_.clear();
  entries_.clear();
  merge_segments_if_due(*store_);
}

void rebuild_word_index(Store& store) {
  delete_all_segments(store);
  WordIndexWriter writer(store);
  std::vector<TermCounter> counters(core_count());
  for (BlockId last = 0;;) {
    const std::vector<BlockId> ids = store.db().integers(
        "SELECT id FROM blocks WHERE id > ? ORDER BY id LIMIT ?", last, blocks_a_rebuild_step);
    if (ids.empty()) break;
    last = ids.back();

    std::vector<std::vector<Entry>> blocks(ids.size());
    visit_blocks(store, ids, {},
                 [&](std::size_t index, const UnpackedBlock& block, std::size_t thread) {
                   blocks[index] = block.entries();
                   for (Entry& entry : blocks[index]) {
                     counters[thread].analyse(entry);
                     std::string().swap(entry.event.text);  // Gives its memory back.
                   }
                   return true;
                 });
    for (std::size_t index = 0; index < ids.size(); ++index) {
      std::size_t slot = 0;
      for (const Entry& entry : blocks[index]) writer.add(entry_id(ids[index], slot++), entry);
    }
  }
  writer.flush();
  store.set("tokenizer", Vocabulary().version());
}

bool word_index_is_current(Store& store) {
  return store.setting("tokenizer") == Vocabulary().version();
}

std::vector<BlockId> blocks_listed_in(const std::vector<Posting>& postings) {
  std::vector<BlockId> ids;
  for (const Posting& posting : postings) {
    if (ids.empty() || ids.back() != block_of(posting.entry))
      ids.push_back(block_of(posting.entry));
  }
  return ids;
}

std::vector<std::vector<Posting>> postings_of_each(Store& store, std::span<const Term> terms) {
  std::vector<std::vector<Posting>> found;
  for (const std::vector<Listed>& list :
       store.db().server() != nullptr ? listed_on_server(store, terms) : listed_under(store, terms))
    found.push_back(postings_in(list));
  return found;
}

std::vector<Posting> postings_of(Store& store, Term term) {
  return std::move(postings_of_each(store, {&term, 1}).front());
}

std::vector<Posting> postings_of_any(Store& store, const std::vector<Term>& terms) {
  std::vector<Posting> all;
  for (const Term term : terms) {
    std::vector<Posting> more;
    std::ranges::set_union(all, postings_of(store, term), std::back_inserter(more), {},
                           &Posting::entry, &Posting::entry);
    all = std::move(more);
  }
  return all;
}

PostingWindows::PostingWindows(Store& store, const std::vector<Term>& terms,
                               std::size_t window_bytes) {
  const bool is_on_server = store.db().server() != nullptr;
  std::size_t bytes = 0;
  for (const Term term : terms) {
    if (packed_.contains(term)) continue;
    PackedList list = is_on_server ? PackedList(listed_on_server(store, {&term, 1}).front())
                                   : PackedList(store, term);
    bytes += list.bytes();
    packed_.emplace(term, std::move(list));
  }
  // On a server, each further window would cost trips for the blocks' headers.
  if (const auto windows = static_cast<BlockId>(bytes / window_bytes) + 1;
      windows > 1 && !is_on_server) {
    const BlockId last = store.db().integer("SELECT max(id) FROM blocks");
    for (BlockId window = 1; window < windows; ++window)
      ends_.push_back(entry_id(last * window / windows + 1, 0));
  }
  ends_.push_back(std::numeric_limits<EntryId>::max());
}

void PostingWindows::for_each(const std::function<void()>& visit) {
  if (count() == 1 && !unpacked_.empty()) {
    visit();
    return;
  }
  for (auto& [term, list] : packed_) list.rewind();
  for (const EntryId end : ends_) {
    for (auto& [term, list] : packed_) unpacked_[term] = postings_in(list.take_below(end));
    visit();
  }
}

}  // namespace annals::history
