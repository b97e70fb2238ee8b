#include "team/schema.hpp"

#include <array>

namespace annals::team {
namespace {

// Two settings of the connection narrow the views: annals.workspace is the one that is written, and
// annals.workspaces lists those whose history is read. They only select; what a role may see is
// decided by `grants`, through the policies that the DO block puts on every table.
constexpr std::array<const char*, 1> migrations{R"sql(
CREATE SCHEMA annals;
CREATE SCHEMA annals_data;
GRANT USAGE ON SCHEMA annals, annals_data TO PUBLIC;
SET LOCAL search_path = annals_data;

CREATE TABLE annals.format(version bigint NOT NULL);
INSERT INTO annals.format VALUES (0);
CREATE SEQUENCE annals.session_ids;
CREATE SEQUENCE annals.block_ids;

CREATE TABLE grants(workspace bigint, role regrole, may_write boolean NOT NULL, PRIMARY KEY(workspace, role));
CREATE TABLE turns(workspace bigint, part text, PRIMARY KEY(workspace, part));
CREATE TABLE workspaces(workspace bigint PRIMARY KEY, name text NOT NULL, remote text NOT NULL);

CREATE TABLE sessions(
  workspace bigint, id bigint, key bigint NOT NULL, started bigint, ended bigint, entries bigint, events bigint,
  searchable bigint, words bigint, prompts bigint, tool_calls bigint, rules bigint, created bigint,
  is_subagent bigint, host text COLLATE "C", name text COLLATE "C", parent text COLLATE "C", agent_type text,
  cwd text, remote text, branch text, title text, first_prompt text, root text, digest bigint,
  PRIMARY KEY(workspace, id) INCLUDE (key, started, ended, entries, searchable, words, host), UNIQUE(workspace, key));
CREATE INDEX ON sessions(workspace, name);
CREATE INDEX ON sessions(workspace, parent) WHERE is_subagent != 0;
CREATE TABLE forgotten(workspace bigint, key bigint, until bigint NOT NULL, PRIMARY KEY(workspace, key));

-- What a fork shares with another session is in blocks of its own, under its negated id.
CREATE TABLE blocks(
  workspace bigint, id bigint, session bigint NOT NULL, first_position bigint, first_seq bigint, facts bytea,
  digest bigint, PRIMARY KEY(workspace, id), UNIQUE(workspace, session, first_position));
CREATE TABLE block_bodies(workspace bigint, id bigint, body bytea NOT NULL, PRIMARY KEY(workspace, id));
CREATE TABLE originals(
  workspace bigint, key bigint, session bigint, position bigint, PRIMARY KEY(workspace, session, position));
CREATE INDEX ON originals(workspace, key);
CREATE TABLE usage(
  workspace bigint, session bigint, quarter_hour bigint, model text, has_cost bigint, calls bigint, input bigint,
  output bigint, cache_read bigint, cache_write bigint, cost_nano_usd bigint,
  PRIMARY KEY(workspace, session, quarter_hour, model, has_cost));

-- A term is mixed with its frequency and its workspace, so that the index alone gives the first,
-- and a lookup meets nothing of other workspaces.
CREATE TABLE words(workspace bigint, block bigint, slot bigint, terms bigint[] NOT NULL, PRIMARY KEY(workspace, block, slot));
CREATE INDEX words_by_term ON words USING gin(terms);
ALTER TABLE words ALTER terms SET STORAGE EXTERNAL, ALTER terms SET STATISTICS 0;
ALTER TABLE block_bodies ALTER body SET STORAGE EXTERNAL, ALTER body SET STATISTICS 0;

CREATE TABLE boards(workspace bigint, id bigint, merged_into bigint, path text, PRIMARY KEY(workspace, id));
CREATE TABLE moves(workspace bigint PRIMARY KEY, digest bigint NOT NULL);
CREATE TABLE actors(workspace bigint, name text, active bigint, PRIMARY KEY(workspace, name));
CREATE TABLE tasks(
  workspace bigint, id bigint, is_ready bigint, facts bigint, open_blockers bigint, newest_fact bigint, board bigint,
  status bigint, priority bigint, parent bigint, created bigint, updated bigint, evidence bigint, receipt bigint,
  run text, creator text, lead text, owner text, verify_by text, worktree text, beads_id text COLLATE "C", labels text,
  title text, verify text, note text, PRIMARY KEY(workspace, id), UNIQUE(workspace, beads_id));
CREATE INDEX ON tasks(workspace, board, id) WHERE status < 4;
CREATE INDEX ON tasks(workspace, board, run, id) WHERE status < 4;
CREATE INDEX ON tasks(workspace, owner) WHERE status < 4;
CREATE INDEX ON tasks(workspace, board, priority, created, id) WHERE is_ready = 1;
CREATE INDEX ON tasks(workspace, board, run, priority, created, id) WHERE is_ready = 1;
CREATE TABLE edges(workspace bigint, task bigint, predecessor bigint, origin bigint, PRIMARY KEY(workspace, task, predecessor));
CREATE INDEX ON edges(workspace, predecessor);
CREATE TABLE facts(
  workspace bigint, id bigint, board bigint, task bigint, kind bigint, confidence bigint, standing bigint,
  resolves bigint, time bigint, line bigint, run text, actor text, path text, text text, PRIMARY KEY(workspace, id));
CREATE INDEX ON facts(workspace, board, run, id);
CREATE INDEX ON facts(workspace, task, id);
CREATE INDEX ON facts(workspace, task, run, id);
CREATE INDEX ON facts(workspace, board, standing, id) WHERE standing != 0;
CREATE INDEX ON facts(workspace, board, standing, run, id) WHERE standing != 0;
CREATE INDEX ON facts(workspace, task, standing, id) WHERE standing != 0;
CREATE INDEX ON facts(workspace, task, standing, run, id) WHERE standing != 0;
CREATE INDEX ON facts USING hash(path) WHERE path != '';
CREATE TABLE handoffs(
  workspace bigint, id bigint, board bigint, task bigint, time bigint, run text, giver text, taker text, note text,
  PRIMARY KEY(workspace, id));
CREATE INDEX ON handoffs(workspace, board, run, id);
CREATE INDEX ON handoffs(workspace, task, id);
CREATE INDEX ON handoffs(workspace, task, run, id);
CREATE TABLE receipts(
  workspace bigint, id bigint, task bigint, time bigint, duration_ms bigint, exit_status bigint, timed_out bigint,
  actor text, command text, worktree text, tree_hash text, changed text, output text, tests text,
  PRIMARY KEY(workspace, id));
CREATE TABLE steps(
  workspace bigint, id bigint, task bigint, time bigint, actor text, action text, note text, PRIMARY KEY(workspace, id));
CREATE INDEX ON steps(workspace, task, id);
CREATE INDEX ON steps(workspace, actor, task);
CREATE TABLE beads(workspace bigint, task bigint, hold bigint, record text, PRIMARY KEY(workspace, task));
CREATE TABLE changes(
  workspace bigint, id bigint, list bigint, board bigint, task bigint, run text, member bigint, PRIMARY KEY(workspace, id));
CREATE TABLE counts(
  workspace bigint, board bigint, task bigint, run text, counter bigint, value bigint,
  PRIMARY KEY(workspace, board, task, run, counter));
CREATE TABLE baselines(workspace bigint, task bigint, had_code bigint, state text, PRIMARY KEY(workspace, task));
CREATE TABLE task_files(workspace bigint, task bigint, path text COLLATE "C", PRIMARY KEY(workspace, task, path));
CREATE INDEX ON task_files(workspace, path);

ALTER TABLE grants ENABLE ROW LEVEL SECURITY;
CREATE POLICY own ON grants FOR SELECT USING (pg_has_role(session_user, role, 'MEMBER'));

DO $$
DECLARE
  own CONSTANT text := $q$current_setting('annals.workspace')::bigint$q$;
  seen CONSTANT text := $q$ANY ((SELECT current_setting('annals.workspaces'))::bigint[])$q$;
  readable CONSTANT text := 'workspace IN (SELECT workspace FROM annals_data.grants)';
  writable CONSTANT text := 'workspace IN (SELECT workspace FROM annals_data.grants WHERE may_write)';
  t record;
BEGIN
  FOR t IN SELECT table_name AS name,
      string_agg(quote_ident(column_name), ', ' ORDER BY ordinal_position) FILTER (WHERE ordinal_position > 1) AS columns
    FROM information_schema.columns WHERE table_schema = 'annals_data' AND table_name != 'grants' GROUP BY 1
  LOOP
    EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY, ALTER workspace SET DEFAULT %s', t.name, own);
    EXECUTE format('CREATE POLICY reads ON %I FOR SELECT USING (%s)', t.name, readable);
    EXECUTE format('CREATE POLICY adds ON %I FOR INSERT WITH CHECK (%s)', t.name, writable);
    EXECUTE format('CREATE POLICY changes ON %I FOR UPDATE USING (%s)', t.name, writable);
    EXECUTE format('CREATE POLICY removes ON %I FOR DELETE USING (%s)', t.name, writable);
    EXECUTE format('GRANT INSERT, UPDATE, DELETE ON %I TO PUBLIC', t.name);
    CONTINUE WHEN t.name IN ('sessions', 'workspaces', 'turns');
    EXECUTE format('CREATE VIEW annals.%I WITH (security_invoker) AS SELECT %s FROM %1$I WHERE workspace = %3$s',
      t.name, t.columns, CASE WHEN t.name IN ('blocks', 'block_bodies', 'originals', 'usage') THEN seen ELSE own END);
    EXECUTE format('GRANT INSERT, UPDATE, DELETE ON annals.%I TO PUBLIC', t.name);
  END LOOP;
  EXECUTE format('CREATE VIEW annals.sessions WITH (security_invoker) AS SELECT id, key, workspace, started, ended,
    entries, events, searchable, words, prompts, tool_calls, rules, created, is_subagent, host, name, parent,
    agent_type, cwd, remote, branch, title, first_prompt, root FROM sessions WHERE workspace = %s', seen);
END $$;
CREATE VIEW annals.workspaces WITH (security_invoker) AS
  SELECT workspace AS id, name AS path, remote, (remote != '')::int AS is_repository FROM workspaces;
GRANT SELECT ON ALL TABLES IN SCHEMA annals, annals_data TO PUBLIC;
GRANT USAGE ON ALL SEQUENCES IN SCHEMA annals TO PUBLIC;

-- A row's lock, so that only those who may write can keep others waiting, and one who vanishes
-- not for long.
CREATE FUNCTION annals.take_turn(what text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  SET LOCAL idle_in_transaction_session_timeout = '45s';
  INSERT INTO annals_data.turns(part) VALUES (what) ON CONFLICT (workspace, part) DO UPDATE SET part = what;
EXCEPTION WHEN insufficient_privilege THEN
  RAISE insufficient_privilege USING MESSAGE = format('the role %s may not write to this workspace', session_user),
    HINT = format('whoever ran team init can allow it, in a clone: annals team grant %s --write', session_user);
END $$;

-- Under row-level security the index of terms would go unused, so this checks access itself.
CREATE FUNCTION annals.postings(term bigint) RETURNS SETOF bigint LANGUAGE plpgsql STABLE SECURITY DEFINER
SET search_path = pg_catalog, pg_temp SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
  asked bigint;
BEGIN
  FOREACH asked IN ARRAY current_setting('annals.workspaces')::bigint[] LOOP
    CONTINUE WHEN NOT pg_has_role(session_user, current_user, 'MEMBER') AND NOT EXISTS (
      SELECT FROM annals_data.grants WHERE workspace = asked AND pg_has_role(session_user, role, 'MEMBER'));
    FOR frequency IN 1..5 LOOP
      RETURN QUERY SELECT (block * 128 + slot) * 8 + frequency FROM annals_data.words
        WHERE terms @> ARRAY[asked # (term * 8 + frequency)] AND workspace + 0 = asked;
    END LOOP;
  END LOOP;
END $$;

-- After a large push, so that searches need not wait for autovacuum to be quick.
CREATE FUNCTION annals.settle() RETURNS void LANGUAGE plpgsql SECURITY DEFINER
SET search_path = pg_catalog, pg_temp AS $$
BEGIN
  IF pg_has_role(session_user, current_user, 'MEMBER') OR EXISTS (
    SELECT FROM annals_data.grants WHERE may_write AND pg_has_role(session_user, role, 'MEMBER'))
  THEN
    PERFORM gin_clean_pending_list('annals_data.words_by_term');
    ANALYZE (SKIP_LOCKED) annals_data.sessions, annals_data.blocks, annals_data.block_bodies, annals_data.usage;
  END IF;
END $$;
)sql"};

}  // namespace

std::span<const char* const> server_migrations() { return migrations; }

}  // namespace annals::team
