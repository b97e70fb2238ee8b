// A segment is a run of rows in `word_pages`. Its shelf is a small number that prefixes their ids:
//
//   page id:  shelf | last term on the page (40 bits)
//   page:     checksum, then for each term: its distance from the term before, and a list
//   list:     for each entry: (distance from the entry before << 3) | frequency
//
// So the first row at or after (shelf, term) is the only page that can hold the term.
#include "history/index/segments.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <limits>
#include <span>

#include "base/checksum.hpp"

namespace annals::history {
namespace {

constexpr std::size_t page_bytes = 8000;
constexpr std::size_t segments_a_merge = 8;
constexpr Term last_possible_term = (Term{1} << term_bits) - 1;
constexpr Term no_more_terms = std::numeric_limits<Term>::max();

struct Segment {
  std::int64_t shelf = 0;  // Unlike its id, which gives its age, a shelf is used again.
  std::int64_t size = 0;   // Entries listed.

  // Segments of one tier are within a factor of eight in size.
  [[nodiscard]] auto tier() const {
    return std::bit_width(static_cast<std::uint64_t>(size) / 512) / 3;
  }
};

std::uint64_t page_id(std::int64_t shelf, Term term) {
  return static_cast<std::uint64_t>(shelf) << term_bits | term;
}

std::vector<Segment> oldest_first(Store& store) {
  std::vector<Segment> segments;
  db::Rows rows = store.db().query("SELECT shelf, size FROM word_segments ORDER BY id");
  while (rows.next()) segments.push_back({rows.integer(0), rows.integer(1)});
  return segments;
}

// Appends the entries below `end`, and moves `place` past them. Each is stored as its distance from
// the one before, above its frequency.
void unpack_list(std::string_view packed, PackedPlace& place, EntryId end,
                 std::vector<Listed>& list) {
  for (ByteReader in(packed.substr(place.bytes_read)); !in.rest().empty();) {
    const std::uint64_t number = in.count();
    const EntryId entry = place.last + static_cast<EntryId>(number >> frequency_bits);
    if (entry >= end) return;
    list.push_back({entry, static_cast<Frequency>(number & frequency_mask)});
    place = {.bytes_read = packed.size() - in.rest().size(), .last = entry};
  }
}

Error damaged_index() {
  return {ErrorCode::damaged, "the word index is damaged",
          "annals doctor --rebuild-index makes it anew; no history is lost"};
}

// Sorts by entry, and keeps only the latest change to each.
void settle(std::vector<Listed>& list) {
  if (std::ranges::adjacent_find(list, std::greater_equal(), &Listed::entry) == list.end()) return;
  std::ranges::stable_sort(list, {}, &Listed::entry);
  const auto same_entry = [](const Listed& a, const Listed& b) { return a.entry == b.entry; };
  // NOLINTNEXTLINE(modernize-use-ranges): Clang cannot compile the reverse view of libstdc++ 12.
  list.erase(list.begin(), std::unique(list.rbegin(), list.rend(), same_entry).base());
}

void drop_taken_back(std::vector<Listed>& list) {
  settle(list);
  std::erase_if(list, [](const Listed& listed) { return listed.frequency == 0; });
}

void pack_list(const std::vector<Listed>& list, ByteWriter& out) {
  EntryId previous = 0;
  for (const auto& [entry, frequency] : list) {
    out.count(static_cast<std::uint64_t>(entry - previous) << frequency_bits | frequency);
    previous = entry;
  }
}

// Walks a segment's terms upwards.
class TermCursor {
 public:
  TermCursor(Store& store, std::int64_t shelf, Term from) : store_(&store), shelf_(shelf) {
    load_page(from);
    skip_to(from);
  }

  // To the first term that is not below `wanted`.
  void skip_to(Term wanted) {
    if (term_ < wanted && last_on_page_ < wanted) load_page(wanted);
    while (term_ < wanted) advance();
  }

  [[nodiscard]] Term term() const { return term_; }
  [[nodiscard]] std::string_view packed_list() const { return list_; }

  void append_to(std::vector<Listed>& list) const {
    PackedPlace start;
    unpack_list(list_, start, std::numeric_limits<EntryId>::max(), list);
  }

  void advance() {
    if (in_.rest().empty()) {
      load_page(term_ + 1);
    } else {
      read_term();
    }
  }

 private:
  void load_page(Term from) {
    db::Rows row =
        store_->db().query("SELECT body, id FROM word_pages WHERE id BETWEEN ? AND ? ORDER BY id",
                           page_id(shelf_, 0) + from, page_id(shelf_, last_possible_term));
    term_ = no_more_terms;
    if (!row.next()) return;
    page_ = row.bytes(0);
    last_on_page_ = row.hash(1) & last_possible_term;
    in_ = ByteReader(checked_body(page_).value_or(""));
    if (in_.rest().empty()) throw damaged_index();
    term_ = 0;
    read_term();
  }

  void read_term() {
    term_ += in_.count();
    list_ = in_.text();
  }

  Store* store_;
  std::int64_t shelf_;
  std::string page_;
  ByteReader in_{{}};
  Term term_ = 0;
  Term last_on_page_ = 0;
  std::string_view list_;
};

// `segments` are oldest first. Removals can be dropped only if there is no older segment that they
// might cancel, which `has_oldest` says.
void merge(Store& store, std::span<const Segment> segments, bool has_oldest) {
  // A deque, as a cursor points into its own page and must not move.
  std::deque<TermCursor> cursors;
  for (const Segment& segment : segments) cursors.emplace_back(store, segment.shelf, 0);
  SegmentWriter writer(store);
  std::vector<Listed> list;
  while (true) {
    const Term term = std::ranges::min_element(cursors, {}, &TermCursor::term)->term();
    if (term == no_more_terms) break;
    for (TermCursor& cursor : cursors) {
      if (cursor.term() != term) continue;
      cursor.append_to(list);
      cursor.advance();
    }
    if (has_oldest) drop_taken_back(list);
    writer.add(term, list);
  }
  for (const Segment& segment : segments) {
    store.db().execute("DELETE FROM word_segments WHERE shelf = ?", segment.shelf);
    store.db().execute("DELETE FROM word_pages WHERE id BETWEEN ? AND ?", page_id(segment.shelf, 0),
                       page_id(segment.shelf, last_possible_term));
  }
  writer.finish();
}

std::int64_t free_shelf(Store& store) {
  const std::vector<Segment> segments = oldest_first(store);
  std::int64_t shelf = 0;
  while (std::ranges::find(segments, shelf, &Segment::shelf) != segments.end()) ++shelf;
  return shelf;
}

}  // namespace

SegmentWriter::SegmentWriter(Store& store) : store_(&store), shelf_(free_shelf(store)) {}

void SegmentWriter::add(Term term, std::vector<Listed>& list) {
  if (list.empty()) return;
  settle(list);
  list_.bytes().clear();
  pack_list(list, list_);
  // A long list gets a page of its own, so that looking up its neighbours stays quick.
  if (page_.bytes().size() + list_.bytes().size() > page_bytes) save_page();
  page_.count(page_.bytes().empty() ? term : term - last_term_);
  page_.text(list_.bytes());
  last_term_ = term;
  size_ += std::ssize(list);
  list.clear();
}

void SegmentWriter::save_page() {
  if (page_.bytes().empty()) return;
  store_->db().execute("INSERT INTO word_pages VALUES (?, ?)", page_id(shelf_, last_term_),
                       db::Blob{with_checksum(page_.bytes())});
  page_.bytes().clear();
}

void SegmentWriter::finish() {
  save_page();
  store_->db().execute("INSERT INTO word_segments(shelf, size) VALUES (?, ?)", shelf_, size_);
}

void merge_segments_if_due(Store& store) {
  while (true) {
    // Only the newest are merged, which keeps the changes to an entry in order.
    const std::vector<Segment> segments = oldest_first(store);
    auto first = segments.end();
    while (first != segments.begin() && (first - 1)->tier() <= segments.back().tier()) --first;
    const std::span newest(first, segments.end());
    if (newest.size() < segments_a_merge) return;
    merge(store, newest, first == segments.begin());
  }
}

void delete_all_segments(Store& store) {
  store.db().execute("DELETE FROM word_segments");
  store.db().execute("DELETE FROM word_pages");
}

void verify_segments(Store& store) {
  std::vector<Listed> list;
  for (const Segment& segment : oldest_first(store)) {
    std::int64_t size = 0;
    for (TermCursor cursor(store, segment.shelf, 0); cursor.term() != no_more_terms;
         cursor.advance()) {
      cursor.append_to(list);
      size += std::ssize(list);
      list.clear();
    }
    if (size != segment.size) throw damaged_index();
  }
}

std::vector<std::vector<Listed>> listed_under(Store& store, std::span<const Term> terms) {
  std::vector<std::vector<Listed>> lists(terms.size());
  if (terms.empty()) return lists;
  for (const Segment& segment : oldest_first(store)) {
    TermCursor cursor(store, segment.shelf, terms.front());
    for (std::size_t at = 0; at < terms.size(); ++at) {
      cursor.skip_to(terms[at]);
      if (cursor.term() == terms[at]) cursor.append_to(lists[at]);
    }
  }
  for (std::vector<Listed>& list : lists) drop_taken_back(list);
  return lists;
}

PackedList::PackedList(Store& store, Term term) {
  for (const Segment& segment : oldest_first(store)) {
    const TermCursor cursor(store, segment.shelf, term);
    if (cursor.term() == term) parts_.push_back({std::string(cursor.packed_list())});
  }
}

PackedList::PackedList(const std::vector<Listed>& list) {
  ByteWriter out;
  pack_list(list, out);
  parts_.push_back({std::move(out.bytes())});
}

std::size_t PackedList::bytes() const {
  std::size_t bytes = 0;
  for (const Part& part : parts_) bytes += part.packed.size();
  return bytes;
}

std::vector<Listed> PackedList::take_below(EntryId end) {
  std::vector<Listed> list;
  for (Part& part : parts_) unpack_list(part.packed, part.place, end, list);
  drop_taken_back(list);
  return list;
}

void PackedList::rewind() {
  for (Part& part : parts_) part.place = {};
}

}  // namespace annals::history
