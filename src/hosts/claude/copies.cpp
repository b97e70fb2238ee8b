#include "hosts/claude/copies.hpp"

#include <fmt/core.h>

#include <functional>

#include "base/error.hpp"
#include "base/text.hpp"
#include "hosts/common/lines.hpp"
#include "hosts/common/transcript.hpp"

namespace annals::hosts::claude {
namespace {

// Until `visit` returns false. Only lines that hold `needle` are parsed.
void for_each_message(const std::string& log, std::string_view needle,
                      const std::function<bool(json::Value)>& visit) try {
  const File file = File::open_to_read(log);
  Lines lines(file, {});
  json::Parser parser;
  std::vector<Problem> ignored;
  while (const std::optional<Line> line = lines.next(ignored)) {
    if (!contains(line->text, needle)) continue;
    const json::Value record = parser.parse_padded(without_bom(line->text)).root;
    if (record["uuid"].is_text() && record["parentUuid"].or_else(record["message"]).exists() &&
        !visit(record))
      return;
  }
} catch (const Error&) {
  return;  // Claude Code deletes old logs.
}

// A session's log lies in the project's folder, and a subagent's may be some levels below.
std::string log_of(std::string_view session, std::string_view near_log) {
  if (session.find_first_of(std::string_view("/\0", 2)) != std::string_view::npos) return {};
  const std::size_t below = near_log.rfind("/subagents/");
  const std::string_view folder = parent_folder(near_log.substr(0, below));
  return fmt::format("{}/{}.jsonl", folder, session);
}

// What a copy keeps. The same words can be typed twice, so a person's line needs its time too.
Hash content_of(json::Value line) {
  const json::Value message = line["message"];
  return hash_text(message["content"].to_json(),
                   hash_text(message["id"].or_else(line["timestamp"]).text()));
}

}  // namespace

LineIds Copies::first_ids_of(json::Value line) {
  LineIds ids{.uuid = line["uuid"].text(), .request = line["requestId"].text()};
  if (const json::Value source = line["forkedFrom"]; source["messageUuid"].is_text()) {
    ids.forked_from = source["sessionId"].text();
    ids.uuid = first_uuid(ids.forked_from, source["messageUuid"].text());
  } else if (line["isSidechain"].is_true() && line["message"].exists()) {
    if (!parent_) index_parent(line["sessionId"].text());
    if (!parent_ || parent_->empty()) return ids;
    if (const auto found = parent_->find(content_of(line)); found != parent_->end())
      return {.uuid = found->second.uuid, .request = found->second.request};
  }
  return ids;
}

// A fork names only the session that it was made from, which may be a fork too.
std::string_view Copies::first_uuid(std::string_view session, std::string_view uuid) {
  for (int left = max_generations; left > 0; --left) {
    const auto [place, is_new] = forks_.try_emplace(std::string(session));
    Sources& sources = place->second;
    if (is_new) {
      // The copies come first.
      for_each_message(log_of(session, log_), "", [&sources](json::Value line) {
        const json::Value source = line["forkedFrom"];
        if (!source["messageUuid"].is_text()) return false;
        sources[std::string(line["uuid"].text())] = {std::string(source["sessionId"].text()),
                                                     std::string(source["messageUuid"].text())};
        return true;
      });
    }
    const auto source = sources.find(std::string(uuid));
    if (source == sources.end()) break;
    session = source->second.session;
    uuid = source->second.uuid;
  }
  return uuid;
}

void Copies::index_parent(std::string_view session) {
  const std::string parent = log_of(session, log_);
  std::string response;
  Time time = 0;
  if (parent != log_) {
    for_each_message(log_, "assistant", [&](json::Value line) {
      response = line["message"]["id"].text();
      time = time_of(line["timestamp"]);
      return response.empty();
    });
  }
  auto& by_content = parent_.emplace();
  // An ordinary subagent's first answer is younger than its file, which spares reading the parent.
  if (!is_globally_unique(response) || (created_ != 0 && time > created_)) return;
  bool is_copy = false;
  for_each_message(parent, response, [&](json::Value line) {
    is_copy = line["message"]["id"].text() == response;
    return !is_copy;
  });
  if (!is_copy) return;
  Copies of_parent(parent, 0);
  for_each_message(parent, "\"message\"", [&](json::Value line) {
    if (line["isSidechain"].is_true()) return true;
    const LineIds ids = of_parent.first_ids_of(line);
    by_content.try_emplace(content_of(line),
                           StoredIds{std::string(ids.uuid), std::string(ids.request)});
    return true;
  });
}

}  // namespace annals::hosts::claude
