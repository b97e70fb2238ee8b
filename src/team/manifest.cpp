#include "team/manifest.hpp"

namespace annals::team {

Hash block_digest(const history::BlockHeader& header, std::string_view body, Hash tokenizer) {
  Hash digest = hash_text(body, hash_text(header.meta, tokenizer));
  for (const std::int64_t place : {header.first_position, header.first_seq})
    digest = hash_number(static_cast<std::uint64_t>(place), digest);
  return digest;
}

Manifest manifest_of(history::Store& local, history::SessionId id, Hash tokenizer) {
  Manifest manifest{.session = history::load_session(local, id), .tokenizer = tokenizer};
  for (db::Rows row = local.db().query(
           "SELECT key, started, ended, entries, events, searchable, words, prompts, tool_calls, "
           "rules, created, is_subagent, host, name, parent, agent_type, cwd, remote, branch, "
           "title, first_prompt FROM sessions WHERE id = ?",
           id);
       row.next();)
    manifest.row = cells_of(row, "iiiiiiiiiiiittttttttt");
  manifest.digest = digest_of(manifest.row, 0);
  for (db::Rows rows = local.db().query(
           "SELECT quarter_hour, model, has_cost, calls, input, output, cache_read, cache_write, "
           "cost_nano_usd FROM usage WHERE session = ? ORDER BY 1, 2, 3",
           id);
       rows.next();)
    manifest.digest =
        digest_of(manifest.usage.emplace_back(cells_of(rows, "itiiiiiii")), manifest.digest);
  for (history::BlockHeader& header : history::blocks_of(local, id)) {
    const std::string body = history::load_body(local, header.id);
    const Hash digest = block_digest(header, body, tokenizer);
    manifest.digest = hash_number(digest, manifest.digest);
    manifest.blocks.push_back({std::move(header), digest, std::ssize(body)});
  }
  return manifest;
}

}  // namespace annals::team
