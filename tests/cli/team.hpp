// A team's server, and members with a home and a clone each.
#pragma once

#include "cli/agent.hpp"
#include "harness/scratch_postgres.hpp"

namespace annals::testing {

struct Member : Agent {
  Member(const std::string& url, const std::string& remote) {
    git(project(), {"init", "-q", "-b", "main"});
    git(project(), {"remote", "add", "origin", remote});
    variables.push_back("ANNALS_DB=" + url);
  }

  Words sessions() { return ask({"sessions", "--limit", "1000"}).each("sessions", "id"); }
  std::string refusal(Words arguments) {
    arguments.emplace_back("--json");
    return run(arguments).error_code();
  }
};

struct TeamTest : ::testing::Test {
  TeamTest() { ann.ask({"team", "init"}); }

  // Waits until it gives this.
  static void await(const bench::ScratchPostgres& on, const std::string& sql,
                    const std::string& answer) {
    for (const Stop stop = Stop().within(60'000); on.run(sql) != answer; sleep_ms(10))
      ASSERT_FALSE(stop.requested()) << sql;
  }

  // Until the gate is opened, a commit that wrote such a row waits at its very end.
  void close_gate(const std::string& table, const std::string& condition) const {
    server.run(
        "CREATE TABLE public.gate AS SELECT 1; GRANT SELECT ON public.gate TO PUBLIC; "
        "CREATE FUNCTION public.wait() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN WHILE EXISTS "
        "(SELECT FROM public.gate) "
        "LOOP PERFORM pg_sleep(0.02); END LOOP; RETURN NULL; END $$; "
        "CREATE CONSTRAINT TRIGGER waits AFTER INSERT OR UPDATE ON annals_data." +
        table + " INITIALLY DEFERRED FOR EACH ROW WHEN (" + condition +
        ") EXECUTE FUNCTION public.wait()");
  }
  void await_at_gate() const {
    await(server, "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'PgSleep'", "1");
  }
  void open_gate() const { server.run("DELETE FROM public.gate"); }

  bench::ScratchPostgres server;
  Member ann{server.url(), "git@example.com:acme/shop.git"};
  Member bob{server.url(), "https://bob:token@example.com/acme/shop"};
};

}  // namespace annals::testing
