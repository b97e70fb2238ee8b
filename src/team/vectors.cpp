#include "team/vectors.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "db/rows.hpp"
#include "history/index/vectors.hpp"
#include "history/index/vocabulary.hpp"
#include "model/catalogue.hpp"
#include "team/manifest.hpp"

namespace annals::team {
namespace {

constexpr std::size_t passages_a_transaction = 500;

// Every passage is compared, as an approximate index would lose those of a small workspace or a
// narrow filter. PLAIN storage keeps each vector in its row.
static_assert(model::dimensions == 384);
constexpr const char* vector_tables = R"sql(
DO $$
DECLARE
  own CONSTANT text := $q$current_setting('annals.workspace')::bigint$q$;
  seen CONSTANT text := $q$ANY ((SELECT current_setting('annals.workspaces'))::bigint[])$q$;
  readable CONSTANT text := 'workspace IN (SELECT workspace FROM annals_data.grants)';
  writable CONSTANT text := 'workspace IN (SELECT workspace FROM annals_data.grants WHERE may_write)';
  home regnamespace;
  name text;
BEGIN
  IF to_regclass('annals_data.passages') IS NOT NULL OR
    NOT EXISTS (SELECT FROM pg_available_extensions e WHERE e.name = 'vector') THEN RETURN; END IF;
  BEGIN
    CREATE EXTENSION IF NOT EXISTS vector SCHEMA annals_data;
  EXCEPTION WHEN insufficient_privilege THEN RETURN;
  END;
  SELECT extnamespace INTO home FROM pg_extension WHERE extname = 'vector';
  EXECUTE format('SET LOCAL search_path = annals_data, %s', home);

  CREATE TABLE vectors(
    workspace bigint, block bigint, session bigint NOT NULL, slots bigint NOT NULL, version bigint NOT NULL,
    PRIMARY KEY(workspace, block), FOREIGN KEY(workspace, block) REFERENCES blocks ON DELETE CASCADE);
  CREATE TABLE passages(
    workspace bigint, block bigint, slot bigint, first_byte bigint, end_byte bigint, embedding vector(384) NOT NULL,
    PRIMARY KEY(workspace, block, slot, first_byte), FOREIGN KEY(workspace, block) REFERENCES vectors ON DELETE CASCADE);
  ALTER TABLE passages ALTER embedding SET STORAGE PLAIN;
  FOREACH name IN ARRAY ARRAY['vectors', 'passages'] LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, ALTER workspace SET DEFAULT %s', name, own);
    EXECUTE format('CREATE POLICY reads ON %I FOR SELECT USING (%s)', name, readable);
    EXECUTE format('CREATE POLICY adds ON %I FOR INSERT WITH CHECK (%s)', name, writable);
    EXECUTE format('CREATE POLICY removes ON %I FOR DELETE USING (%s)', name, writable);
    EXECUTE format('GRANT SELECT, INSERT, DELETE ON %I TO PUBLIC', name);
  END LOOP;
  EXECUTE format('CREATE VIEW annals.vectors WITH (security_invoker) AS
    SELECT block, session, slots, version FROM vectors WHERE workspace = %s', seen);
  GRANT SELECT ON annals.vectors TO PUBLIC;

  -- This body is bound now, so callers need not know where pgvector is installed.
  CREATE FUNCTION annals.cosines(asked real[], sessions bigint[], wanted_version bigint)
  RETURNS TABLE(session bigint, block bigint, slot bigint, first_byte bigint, end_byte bigint, cosine float8)
  LANGUAGE sql STABLE BEGIN ATOMIC
    SELECT v.session, p.block, p.slot, p.first_byte, p.end_byte, 1 - (p.embedding <=> (SELECT asked::vector))
    FROM vectors v JOIN passages p USING (workspace, block)
    WHERE v.workspace = ANY (current_setting('annals.workspaces')::bigint[]) AND v.session = ANY (sessions)
      AND v.version = wanted_version;
  END;
END $$;
)sql";

struct ServerBlock {
  history::BlockId id = 0;
  Hash digest = 0;
};

// A block's place: the key of its session, and its first position.
using BlockPlace = std::pair<Hash, std::int64_t>;

std::map<BlockPlace, ServerBlock> blocks_without_vectors(db::Database& server) {
  std::map<BlockPlace, ServerBlock> blocks;
  for (db::Rows rows = server.query(
           "SELECT s.key, b.first_position, b.id, b.digest FROM blocks b JOIN sessions s ON s.id = "
           "b.session WHERE NOT EXISTS (SELECT FROM vectors WHERE block = b.id AND version = ?)",
           history::vectors_version());
       rows.next();)
    blocks[{rows.hash(0), rows.integer(1)}] = {.id = rows.integer(2), .digest = rows.hash(3)};
  return blocks;
}

// The vectors of some blocks, which arrive together.
class VectorBatch {
 public:
  [[nodiscard]] bool is_full() const { return passages_.size() >= passages_a_transaction; }

  // A cosine does not depend on the scale, so the small whole numbers go as they are.
  void add(history::BlockId block_there, std::string_view body) {
    blocks_.push_back(block_there);
    history::for_each_vector(body, [&](const history::PassageVector& passage) {
      passages_.push_back(
          {{"block", block_there},
           {"slot", passage.slot},
           {"first_byte", passage.range.begin},
           {"end_byte", passage.range.end},
           {"numbers", std::vector<std::int8_t>(passage.numbers.begin(), passage.numbers.end())}});
    });
  }

  // Blocks that another member has replaced meanwhile are left out.
  void send(db::Database& server) {
    if (blocks_.empty()) return;
    db::Transaction transaction = server.write();
    server.execute(
        "DELETE FROM annals_data.vectors WHERE workspace = "
        "current_setting('annals.workspace')::bigint AND block = ANY(?)",
        blocks_);
    server.execute(
        "INSERT INTO annals_data.vectors(block, session, slots, version) "
        "SELECT id, session, length(facts) / ?, ? FROM blocks WHERE id = ANY(?)",
        history::EntryMeta::stored_bytes, history::vectors_version(), blocks_);
    server.execute(
        "INSERT INTO annals_data.passages(block, slot, first_byte, end_byte, embedding) "
        "SELECT * FROM json_to_recordset(?::json) AS given(block bigint, slot bigint, first_byte "
        "bigint, end_byte bigint, numbers real[]) WHERE block IN (SELECT id FROM blocks)",
        passages_.dump());
    transaction.commit();
    passages_.clear();
    blocks_.clear();
  }

 private:
  std::vector<history::BlockId> blocks_;
  nlohmann::json passages_ = nlohmann::json::array();
};

}  // namespace

bool set_up_vectors(db::Server& server) {
  server.run_script(vector_tables);
  db::Rows row(server, "SELECT to_regclass('annals_data.passages') IS NOT NULL");
  return row.next() && row.integer(0) != 0;
}

std::int64_t push_vectors(history::Store& local, history::Store& server,
                          const history::Scope& scope, bool is_dry_run, const Stop& stop) {
  if (!history::vectors_are_current(local) || !history::vectors_are_current(server)) return 0;
  const std::map<BlockPlace, ServerBlock> wanting = blocks_without_vectors(server.db());
  const Hash tokenizer = history::Vocabulary().version();
  VectorBatch batch;
  std::int64_t sent = 0;
  for (db::Rows rows = local.db().query(
           fmt::format("SELECT s.key, b.first_position, b.id, v.body FROM vectors v JOIN blocks b "
                       "ON b.id = v.block JOIN sessions s ON s.id = b.session "
                       "WHERE v.slots = length(b.facts) / ? AND {}",
                       scope.condition()),
           history::EntryMeta::stored_bytes);
       rows.next() && !stop.requested();) {
    const auto there = wanting.find({rows.hash(0), rows.integer(1)});
    if (there == wanting.end()) continue;
    // Another member's rules may have redacted more of the server's copy.
    const history::BlockId id = rows.integer(2);
    if (block_digest(history::find_blocks(local, {id}).at(0), history::load_body(local, id),
                     tokenizer) != there->second.digest)
      continue;
    ++sent;
    if (!is_dry_run) batch.add(there->second.id, rows.bytes(3));
    if (batch.is_full()) batch.send(server.db());
  }
  batch.send(server.db());
  return sent;
}

}  // namespace annals::team
