// A row of `vectors` holds the passages of a block's first `slots` entries. Each is:
//
//   checksum | length | slot | start | end | scale (a float's bits) | a signed byte a dimension
#include "history/index/vectors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "base/bytes.hpp"
#include "model/catalogue.hpp"

namespace annals::history {
namespace {

// Raise it with any change to the layout above, or to passages_of().
constexpr std::uint64_t passages_version = 1;
constexpr float largest_stored_number = 127;
constexpr std::int64_t passages_fetched = 1000;
constexpr float millionths = 1e6F;

std::vector<Neighbour> compare_on_server(Store& store, const std::set<SessionId>& sessions,
                                         std::span<const float> vector) {
  std::vector<Neighbour> neighbours;
  for (db::Rows rows = store.db().query(
           "SELECT (cosine * 1e6)::bigint, session, block, slot, first_byte, end_byte FROM ("
           "SELECT *, rank() OVER (ORDER BY cosine DESC) AS overall, "
           "rank() OVER (PARTITION BY session ORDER BY cosine DESC) AS in_session "
           "FROM cosines(?::real[], ?, ?)) AS ranked WHERE overall <= ? OR in_session = 1 "
           "ORDER BY overall, block, slot",
           fmt::format("{{{}}}", fmt::join(vector, ",")),
           std::vector(sessions.begin(), sessions.end()), vectors_version(), passages_fetched);
       rows.next();) {
    const auto size = [&](int column) { return static_cast<std::size_t>(rows.integer(column)); };
    neighbours.push_back({.cosine = static_cast<float>(rows.integer(0)) / millionths,
                          .session = rows.integer(1),
                          .block = rows.integer(2),
                          .slot = size(3),
                          .range = {size(4), size(5)}});
  }
  return neighbours;
}

}  // namespace

float PassageVector::dot(std::span<const float> other) const {
  // Separate sums, as the compiler may not reorder one.
  std::array<float, 16> sums{};
  const std::size_t size = std::min(numbers.size(), other.size());
  for (std::size_t at = 0; at + sums.size() <= size; at += sums.size()) {
    for (std::size_t lane = 0; lane < sums.size(); ++lane)
      sums[lane] +=
          static_cast<float>(static_cast<std::int8_t>(numbers[at + lane])) * other[at + lane];
  }
  float sum = 0;
  for (const float part : sums) sum += part;
  return sum * scale;
}

void append_vector(std::string& body, std::size_t slot, TextRange range,
                   std::span<const float> vector) {
  float largest = std::numeric_limits<float>::min();
  for (const float number : vector) largest = std::max(largest, std::abs(number));
  const float scale = largest / largest_stored_number;
  ByteWriter passage;
  passage.count(slot);
  passage.count(range.begin);
  passage.count(range.end);
  passage.count(std::bit_cast<std::uint32_t>(scale));
  for (const float number : vector)
    passage.bytes() += static_cast<char>(std::lround(number / scale));
  ByteWriter framed;
  framed.hash(hash_text(passage.bytes()));
  framed.text(passage.bytes());
  body += framed.bytes();
}

void for_each_vector(std::string_view body,
                     const std::function<void(const PassageVector&)>& visit) try {
  for (ByteReader frames(body); !frames.rest().empty();) {
    const Hash checksum = frames.hash();
    ByteReader in(frames.text());
    if (checksum != hash_text(in.rest())) throw Error(ErrorCode::damaged, "wrong checksum");
    PassageVector passage{.slot = in.count(), .range = {in.count(), in.count()}};
    passage.scale = std::bit_cast<float>(static_cast<std::uint32_t>(in.count()));
    passage.numbers = in.rest();
    visit(passage);
  }
} catch (const Error&) {
  throw Error(ErrorCode::damaged, "the stored vectors are damaged",
              "annals doctor --rebuild-index makes them anew; no history is lost");
}

void scan_vectors(Store& store, const std::function<bool(SessionId)>& is_wanted,
                  const VectorVisitor& visit) {
  for (db::Rows rows = store.db().query("SELECT session, block, body FROM vectors"); rows.next();) {
    const SessionId session = rows.integer(0);
    if (!is_wanted(session)) continue;
    const BlockId block = rows.integer(1);
    for_each_vector(rows.bytes(2),
                    [&](const PassageVector& passage) { visit(session, block, passage); });
  }
}

std::vector<Neighbour> compare_vectors(Store& store, const std::set<SessionId>& sessions,
                                       std::span<const float> vector) {
  if (store.db().server() != nullptr) return compare_on_server(store, sessions, vector);
  std::vector<Neighbour> neighbours;
  scan_vectors(
      store, [&](SessionId session) { return sessions.contains(session); },
      [&](SessionId session, BlockId block, const PassageVector& passage) {
        neighbours.push_back({passage.dot(vector), session, block, passage.slot, passage.range});
      });
  return neighbours;
}

VectorCoverage vector_coverage(Store& store, const Scope& scope) {
  const std::string sessions = "FROM sessions WHERE " + scope.condition();
  VectorCoverage coverage{
      .in_all = store.db().integer("SELECT CAST(sum(entries) AS bigint) " + sessions)};
  if (!vectors_are_current(store)) return coverage;
  const std::string embedded =
      "SELECT CAST(sum(slots) AS bigint) FROM vectors WHERE session IN (SELECT id " + sessions +
      ")";
  coverage.embedded = store.db().server() == nullptr
                          ? store.db().integer(embedded)
                          : store.db().integer(embedded + " AND version = ?", vectors_version());
  return coverage;
}

Hash vectors_version() { return hash_number(passages_version, model::embedding_version()); }

bool vectors_are_current(Store& store) {
  if (store.db().server() != nullptr)
    return store.db().integer("SELECT to_regclass('annals.vectors') IS NOT NULL") != 0;
  return store.setting("vectors") == vectors_version();
}

void verify_vectors(Store& store) {
  scan_vectors(
      store, [](SessionId) { return true; }, [](SessionId, BlockId, const PassageVector&) {});
}

void delete_vectors_of(Store& store, BlockId block) {
  store.db().execute("DELETE FROM vectors WHERE block = ?", block);
}

void delete_all_vectors(Store& store) { store.db().execute("DELETE FROM vectors"); }

}  // namespace annals::history
