// The short reads as a person would write them, on tables made for them. They run through the same
// thin layer of prepared statements as Annals' own.
#include <fmt/core.h>

#include "base/text.hpp"
#include "graph/storage/csv_reader.hpp"
#include "graph/storage/tables.hpp"
#include "snb_lane/contenders.hpp"

namespace annals::bench {
namespace {

// Each file is first copied into a table of its name. {0} is the type of an id, and {1} makes a
// table its own index.
constexpr auto handwritten_tables = std::to_array<const char*>({
    "CREATE TABLE persons(id {0} PRIMARY KEY, first text, last text, gender text, birthday {0}, "
    "created {0}, address text, browser text)",
    "INSERT INTO persons SELECT * FROM person ORDER BY 1",
    "CREATE TABLE messages(id {0} PRIMARY KEY, created {0}, content text, image text, address "
    "text, browser text, language text, length {0})",
    "INSERT INTO messages SELECT id, creationDate, content, imageFile, locationIP, browserUsed, "
    "language, length FROM post UNION ALL SELECT id, creationDate, content, NULL, locationIP, "
    "browserUsed, NULL, length FROM comment ORDER BY 1",
    "CREATE TABLE forums(id {0} PRIMARY KEY, title text, created {0})",
    "INSERT INTO forums SELECT * FROM forum ORDER BY 1",
    "CREATE TABLE creators(message {0} PRIMARY KEY, person {0}, created {0})",
    "INSERT INTO creators SELECT source, target, created FROM (SELECT * FROM "
    "post_hasCreator_person UNION ALL SELECT * FROM comment_hasCreator_person) e JOIN messages ON "
    "id = source ORDER BY 1",
    "CREATE INDEX newest_messages ON creators(person, created DESC, message)",
    "CREATE TABLE replies(message {0} PRIMARY KEY, parent {0})",
    "INSERT INTO replies SELECT * FROM comment_replyOf_post UNION ALL SELECT * FROM "
    "comment_replyOf_comment ORDER BY 1",
    "CREATE INDEX replies_by_parent ON replies(parent, message)",
    "CREATE TABLE containers(post {0} PRIMARY KEY, forum {0})",
    "INSERT INTO containers SELECT target, source FROM forum_containerOf_post ORDER BY 1",
    "CREATE TABLE moderators(forum {0} PRIMARY KEY, person {0})",
    "INSERT INTO moderators SELECT * FROM forum_hasModerator_person ORDER BY 1",
    "CREATE TABLE cities(person {0} PRIMARY KEY, city {0})",
    "INSERT INTO cities SELECT * FROM person_isLocatedIn_place ORDER BY 1",
    "CREATE TABLE friends(one {0}, other {0}, created {0}, PRIMARY KEY(one, other)){1}",
    "INSERT INTO friends SELECT * FROM person_knows_person UNION ALL SELECT target, source, "
    "creationDate FROM person_knows_person ORDER BY 1, 2",
});

struct HandwrittenQuery {
  std::string_view columns;  // i, t or b for each.
  const char* sql;           // {0} is the id.
};

constexpr std::array<HandwrittenQuery, short_reads> handwritten_queries{{
    {"ttittiti",
     "SELECT first, last, birthday, address, browser, city, gender, created FROM persons JOIN "
     "cities ON person = id WHERE id = {0}"},
    {"itiiitt", R"(
WITH RECURSIVE up(message, created, node) AS (
  SELECT * FROM (SELECT message, created, message AS node FROM creators WHERE person = {0}
                 ORDER BY created DESC, message LIMIT 10) newest
  UNION ALL SELECT up.message, created, parent FROM up JOIN replies r ON r.message = node)
SELECT m.id, coalesce(content, image), up.created, node, p.id, first, last
FROM up CROSS JOIN containers CROSS JOIN messages m CROSS JOIN creators c CROSS JOIN persons p
WHERE post = node AND m.id = up.message AND c.message = node AND p.id = c.person
ORDER BY up.created DESC, m.id)"},
    {"itti",
     "SELECT id, first, last, f.created FROM friends f JOIN persons ON id = other WHERE one = {0} "
     "ORDER BY f.created DESC, id"},
    {"it", "SELECT created, coalesce(content, image) FROM messages WHERE id = {0}"},
    {"itt", "SELECT id, first, last FROM creators JOIN persons ON id = person WHERE message = {0}"},
    {"ititt", R"(
WITH RECURSIVE up(node) AS (SELECT {0} UNION ALL SELECT parent FROM up JOIN replies ON message = node)
SELECT f.id, title, p.id, first, last
FROM up CROSS JOIN containers c CROSS JOIN forums f CROSS JOIN moderators m CROSS JOIN persons p
WHERE post = node AND f.id = c.forum AND m.forum = f.id AND p.id = m.person)"},
    {"itiittb", R"(
SELECT m.id, content, m.created, p.id, first, last,
       EXISTS (SELECT 1 FROM friends WHERE one = original.person AND other = p.id)
FROM creators original CROSS JOIN replies r CROSS JOIN messages m CROSS JOIN creators c CROSS JOIN persons p
WHERE original.message = {0} AND parent = {0} AND m.id = r.message AND c.message = m.id AND p.id = c.person
ORDER BY m.created DESC, p.id)"},
}};

void copy_into_table(graph::Backend& backend, const NetworkFile& file, const Network& network) {
  const std::vector<std::string> names = file.column_names();
  std::vector<std::string> columns;
  columns.reserve(names.size());
  for (const std::string& name : names)
    columns.push_back(name + (is_number_column(name) ? " bigint" : " text"));
  backend.run(fmt::format("CREATE TEMP TABLE {}({})", file.name, join(columns, ", ")));
  const std::unique_ptr<graph::BulkInsert> insert =
      backend.insert_into(std::string(file.name), names.size());
  graph::CsvReader reader(file.path_in(network.folder), '|', false);
  std::vector<std::string> fields;
  std::ignore = reader.next(fields);
  for (graph::Row row(names.size()); reader.next(fields); insert->add(row)) {
    for (std::size_t at = 0; at < names.size(); ++at) {
      const std::optional<std::int64_t> number =
          is_number_column(names[at]) ? parse_integer(fields[at]) : std::nullopt;
      row[at] = number ? graph::Value(*number) : graph::Value(fields[at]);
      if (fields[at].empty()) row[at] = graph::Value();
    }
  }
  insert->finish();
}

}  // namespace

Contender handwritten_contender(std::string name, const std::shared_ptr<graph::Backend>& backend,
                                const Network& network) {
  const graph::Dialect dialect = backend->dialect();
  backend->in_transaction(true, [&] {
    backend->make_room();
    for (const NetworkFile& file : network_files()) copy_into_table(*backend, file, network);
    for (const char* sql : handwritten_tables)
      backend->run(fmt::format(fmt::runtime(sql), graph::sql_type(dialect, {graph::Kind::integer}),
                               dialect == graph::Dialect::sqlite ? " WITHOUT ROWID" : ""));
    for (const NetworkFile& file : network_files())
      backend->run(fmt::format("DROP TABLE {}", file.name));
  });
  backend->gather_statistics({"persons", "messages", "forums", "creators", "replies", "containers",
                              "moderators", "cities", "friends"});
  return {std::move(name), [backend](std::size_t query, const Ids& ids) {
            const std::string sql = fmt::format(fmt::runtime(handwritten_queries.at(query).sql),
                                                graph::mark(*backend, 1));
            std::vector<graph::Type> types;
            for (const char letter : handwritten_queries.at(query).columns)
              types.push_back({static_cast<graph::Kind>(std::string_view("_bift").find(letter))});
            graph::Row values(1);
            return timed_answers(ids, [&](std::int64_t id) {
              values.front() = id;
              return backend->run(sql, values, types);
            });
          }};
}

}  // namespace annals::bench
