#include "search/search.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"
#include "search/hybrid_search.hpp"
#include "search/scan.hpp"

namespace annals::search {
namespace {

constexpr std::size_t default_hits_a_session = 2;

bool path_names(std::string_view path, std::string_view wanted) {
  // Hosts log some paths relative to the session's folder.
  if (wanted.starts_with('/') && !path.starts_with('/')) return path_names(wanted, path);
  if (wanted.starts_with('/')) return is_within(path, wanted);
  return contains(fmt::format("/{}/", path), fmt::format("/{}/", wanted));
}

// Ties a page token to the search that it continues.
std::string fingerprint_of(const SearchRequest& request) {
  const EventFilter& events = request.events;
  std::string kinds;
  for (const EventKind kind : events.kinds) kinds += name_of(kind);
  const Hash hash = hash_text(
      fmt::format("{}|{}|{}|{}|{}|{}|{}|{}|{}|{}|{}", request.models_folder.empty(), request.query,
                  static_cast<int>(request.mode), request.ignore_case,
                  request.sessions.scope.condition(), request.sessions.host, request.sessions.only,
                  kinds, events.tool, events.file, events.failed_only));
  return fmt::format("{:06x}", hash >> 40);
}

// A page token is OFFSET-FINGERPRINT. A later page runs the search again and skips OFFSET hits.
std::size_t hits_before_page(const SearchRequest& request) {
  if (request.page.empty()) return 0;
  const std::vector<std::string_view> fields = split(request.page, '-');
  const std::optional<std::int64_t> offset = parse_integer(fields.front());
  if (!offset || fields.size() != 2 || fields.back() != fingerprint_of(request)) {
    throw Error(ErrorCode::bad_input, "this page token is damaged, or belongs to another search",
                "repeat the search without --page");
  }
  return static_cast<std::size_t>(*offset);
}

}  // namespace

bool EventFilter::admits(const history::EntryMeta& meta) const {
  return meta.is_searchable && (meta.failed || !failed_only) &&
         (kinds.empty() || std::ranges::find(kinds, meta.kind) != kinds.end());
}

bool EventFilter::admits(const Event& event) const {
  const auto is_wanted = [this](const std::string& path) { return path_names(path, file); };
  return event.time >= since && (until == 0 || event.time < until) &&
         (tool.empty() || to_lower(event.tool) == to_lower(tool)) &&
         (file.empty() || std::ranges::any_of(event.files_read, is_wanted) ||
          std::ranges::any_of(event.files_edited, is_wanted));
}

SearchResult search(history::Store& store, const SearchRequest& request) {
  const bool is_empty =
      request.mode == SearchMode::words ? trim(request.query).empty() : request.query.empty();
  if (is_empty && request.mode != SearchMode::list) {
    throw Error(ErrorCode::usage, "the query is empty",
                "give words, or filters such as --kind prompt --since monday");
  }
  const std::size_t offset = hits_before_page(request);
  const bool is_capped = request.mode == SearchMode::words && request.sessions.only == 0;
  const std::size_t cap = request.per_session.value_or(is_capped ? default_hits_a_session : 0);
  const SearchPlan plan{
      .sessions = history::select_sessions(store, request.sessions),
      .filter = request.events,
      .wanted = offset + request.limit + 1,  // One more shows if there is a next page.
      .per_session = cap != 0 ? cap : SIZE_MAX,
      .stop = request.stop};

  SearchResult result{.mode = request.mode, .sessions_in_all = std::ssize(plan.sessions)};
  Findings& findings = result.findings;
  if (request.mode == SearchMode::words) {
    hybrid_search(store, request, plan, result);
  } else if (request.mode == SearchMode::list) {
    findings = scan(store, plan, Needle::anything());
  } else if (request.mode == SearchMode::literal) {
    findings = scan(store, plan, Needle::literal(request.query, request.ignore_case));
  } else {
    findings = scan(store, plan, Needle::regex(request.query, request.ignore_case));
  }

  std::vector<Hit>& hits = findings.hits;
  if (hits.size() >= plan.wanted) {
    hits.resize(plan.wanted - 1);
    result.next_page = fmt::format("{}-{}", hits.size(), fingerprint_of(request));
  }
  hits.erase(hits.begin(),
             hits.begin() + static_cast<std::ptrdiff_t>(std::min(offset, hits.size())));
  return result;
}

}  // namespace annals::search
