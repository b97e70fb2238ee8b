// Long runs of mixed letters and digits. Paths and identifiers are such runs too, so a run is
// weighed piece by piece, and only its random stretches are secrets.
#include <array>
#include <cmath>
#include <vector>

#include "redact/public_data.hpp"
#include "redact/randomness.hpp"
#include "redact/rules/rules.hpp"

namespace annals::redact {
namespace {

constexpr std::size_t shortest_run = 32;
// Enough after a readable prefix, as in "acme_live_…", when both together make a run.
constexpr std::size_t shortest_prefixed_run = 24;
constexpr double least_bits_a_character = 3.5;
// In the unit of randomness().
constexpr long surely_random = 24;
constexpr long surely_written = -24;

// What a byte adds to the mix. Zero ends a run.
constexpr unsigned mix_lower = 1;
constexpr unsigned mix_upper = 2;
constexpr unsigned mix_digit = 4;
constexpr unsigned mix_separator = 8;

constexpr auto mix_table = [] {
  std::array<std::uint8_t, 256> table{};
  for (std::size_t i = 0; i < 128; ++i) {
    const auto c = static_cast<char>(i);
    if (is_lower(c)) table[i] = mix_lower;
    if (is_upper(c)) table[i] = mix_upper;
    if (is_digit(c)) table[i] = mix_digit;
    if (is_one_of(c, "+/_-")) table[i] = mix_separator;
  }
  return table;
}();

unsigned mix_of(char c) { return mix_table[static_cast<unsigned char>(c)]; }

bool holds_mix(std::string_view text, unsigned wanted) {
  unsigned mix = 0;
  for (const char c : text) mix |= mix_of(c);
  return (mix & wanted) == wanted;
}

bool is_fully_mixed(std::string_view text) {
  return holds_mix(text, mix_lower | mix_upper | mix_digit);
}

double bits_a_character(std::string_view text) {
  std::array<std::size_t, 128> counts{};
  for (const char c : text) ++counts[static_cast<unsigned char>(c)];
  double bits = 0;
  for (const std::size_t count : counts) {
    if (count == 0) continue;
    const double share = static_cast<double>(count) / static_cast<double>(text.size());
    bits -= share * std::log2(share);
  }
  return bits;
}

// Hashes, UUIDs and times keep to one case, which a mixed secret does not do for long.
long piece_randomness(std::string_view piece) {
  const long score = randomness(piece);
  if (holds_mix(piece, mix_lower | mix_upper)) return score;
  return std::min(score, 12 - 2 * static_cast<long>(piece.size()));
}

std::size_t end_of_piece(const Scan& scan, std::size_t from, std::size_t run_end) {
  return scan.skip(from, is_alnum, run_end - from);
}

bool is_surely_written(const Scan& scan, TextRange span) {
  long score = 0;
  for (std::size_t at = span.begin; at < span.end;) {
    const std::size_t end = end_of_piece(scan, at, span.end);
    score += piece_randomness(scan.view({at, end})) - 2;
    at = end + 1;
  }
  return score <= surely_written;
}

// `stretch` is random. What lies beside it in `room` goes with it, unless it is plainly words.
// Returns where the room for the next stretch begins.
std::size_t claim_stretch(Scan& scan, TextRange stretch, TextRange room) {
  if (!is_surely_written(scan, {room.begin, stretch.begin})) stretch.begin = room.begin;
  if (!is_surely_written(scan, {stretch.end, room.end})) stretch.end = room.end;
  const std::string_view text = scan.view(stretch);
  const std::size_t with_prefix = stretch.end - scan.skip_back(stretch.begin, is_base64url);
  const bool is_long = text.size() >= shortest_run ||
                       (text.size() >= shortest_prefixed_run && with_prefix >= shortest_run);
  if (is_long && is_fully_mixed(text) && bits_a_character(text) >= least_bits_a_character) {
    const std::size_t padded = scan.skip(stretch.end, [](char c) { return c == '='; }, 2);
    const bool is_padding = !is_alnum(scan.at(padded));
    scan.add({stretch.begin, is_padding ? padded : stretch.end}, "high-entropy",
             Evidence::randomness);
  }
  return stretch.end;
}

// Finds the stretches of pieces with the highest sums, as in the maximum subarray problem.
void weigh_run(Scan& scan, TextRange run) {
  TextRange best{run.begin, run.begin};
  long best_sum = 0;
  long sum = 0;
  std::size_t room_begin = run.begin;
  std::size_t begin = run.begin;
  for (std::size_t at = run.begin; at < run.end;) {
    const std::size_t end = end_of_piece(scan, at, run.end);
    sum += piece_randomness(scan.view({at, end}));
    at = end + 1;
    if (sum > best_sum) {
      best_sum = sum;
      best = {begin, end};
    }
    if (best_sum >= surely_random) {
      if (sum - best_sum > 3 * surely_written) continue;
      room_begin = claim_stretch(scan, best, {room_begin, end});
      best_sum = sum = 0;
    }
    if (sum <= 0) {
      sum = 0;
      begin = at;
    }
  }
  if (best_sum >= surely_random) claim_stretch(scan, best, {room_begin, run.end});
}

// A UUID that is a step of a path would make the short id after it seem part of a long key.
// Documents often shorten its last group.
void weigh_between_uuids(Scan& scan, TextRange run) {
  const std::string_view text = scan.text.substr(0, run.end);
  for (std::size_t slash = text.find('/', run.begin); slash != std::string_view::npos;
       slash = text.find('/', slash + 1)) {
    const TextRange step{scan.skip_back(slash, [](char c) { return is_hex(c) || c == '-'; }),
                         slash};
    const bool is_uuid_step = step.begin >= run.begin && scan.at(step.begin + 8) == '-' &&
                              std::ranges::count(scan.view(step), '-') == 4;
    if (!is_uuid_step) continue;
    weigh_run(scan, {run.begin, step.begin});
    run.begin = slash + 1;
  }
  weigh_run(scan, run);
}

// Among thousands of lines of base64, a short prefix such as EAAA turns up by chance. What ends the
// data may be a key that only happens to follow it.
void drop_chance_keys(Scan& scan, const std::vector<TextRange>& public_data) {
  std::erase_if(scan.findings, [&](const Finding& finding) {
    if (finding.evidence != Evidence::likely_format) return false;
    const auto data = std::ranges::upper_bound(public_data, finding.span.end, {}, &TextRange::end);
    return data != public_data.end() && data->begin < finding.span.begin;
  });
}

}  // namespace

void find_random_runs(Scan& scan) {
  const std::string_view text = scan.text;
  std::vector<TextRange> wrapped_data;
  // Looks at the far end of a would-be run first, so that most bytes are never read.
  for (std::size_t begin = 0; begin + shortest_run <= text.size();) {
    std::size_t start = begin + shortest_run;
    while (start > begin && mix_of(text[start - 1]) != 0) --start;
    if (start > begin) {
      begin = start;
      continue;
    }
    const std::size_t end = scan.skip(begin + shortest_run, [](char c) { return mix_of(c) != 0; });
    // A run that needs the escape's letters to be long enough may only seem to follow one.
    const std::size_t unescaped = scan.skip_escape_tail(begin);
    const TextRange run{end - unescaped >= shortest_run ? unescaped : begin, end};
    begin = end + 1;
    find_unprefixed_key(scan, run);
    if (!is_fully_mixed(scan.view(run))) continue;
    if (const auto public_end = end_of_public_data(scan, {unescaped, end})) {
      if (*public_end > end) wrapped_data.push_back({end, *public_end});
      begin = *public_end + 1;
    } else {
      weigh_between_uuids(scan, run);
    }
  }
  if (!wrapped_data.empty()) drop_chance_keys(scan, wrapped_data);
}

}  // namespace annals::redact
