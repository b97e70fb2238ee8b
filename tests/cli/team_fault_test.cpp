// What is left when the server or a client dies, or commits late.
#include <fmt/core.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

#include "cli/team.hpp"

namespace annals::testing {
namespace {

struct TeamFault : TeamTest, ::testing::WithParamInterface<bool> {
  void strike(const Process& client) {
    await_at_gate();
    if (GetParam()) {
      server.kill();
      EXPECT_EQ(client.wait().status, 1);
      server.start();
    } else {
      client.signal(SIGKILL);
      std::ignore = client.wait();
    }
    open_gate();
    await(server, "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'annals'", "0");
  }
};

INSTANTIATE_TEST_SUITE_P(Killing, TeamFault, ::testing::Bool(),
                         [](const auto& test) { return test.param ? "TheServer" : "TheClient"; });

TEST_P(TeamFault, APushGoesOnWhereItWasCutAndDoublesNothing) {
  constexpr int count = 12;
  for (int session = 0; session < count; ++session) {
    // Text that does not compress, so that the push takes several transactions.
    std::string text = "walrus";
    for (Hash word = session + 1; text.size() < 600'000; word = hash_number(word))
      text += fmt::format(" {}", word % 100'000);
    ClaudeLog log = ann.log(fmt::format("s{:02}", session));
    log.at(fmt::format("2026-03-{:02}T09:00:00Z", session + 1));
    for (std::size_t at = 0; at < text.size(); at += 10'000) log.prompt(text.substr(at, 10'000));
    ann.save(log);
  }
  close_gate("sessions", "new.name = 's06'");
  strike(Process(ann.command({"team", "push"})));
  const std::size_t arrived = bob.sessions().size();
  EXPECT_THAT(arrived, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(count)));
  EXPECT_THAT(bob.find({"walrus", "--limit", "99"}), SizeIs(arrived));
  EXPECT_EQ(ann.ask({"team", "push"})["sessions"], std::to_string(count - arrived));
  EXPECT_EQ(bob.find({"walrus", "--limit", "99"}),
            ann.find({"walrus", "--limit", "99", "--db", "local"}));
  EXPECT_EQ(server.run("SELECT count(*) FROM annals_data.words"),
            server.run("SELECT sum(searchable) FROM annals_data.sessions"));
}

TEST_P(TeamFault, AClaimIsWholeOrAbsentAndThoseBeforeItStay) {
  for (const char* title : {"one", "two"}) ann.ask({"task", "add", title});
  ann.ask({"task", "claim", "1", "--actor", "early"});
  close_gate("tasks", "new.owner = 'cut'");
  strike(Process(ann.command({"task", "claim", "2", "--actor", "cut"})));
  // A commit that the server had begun outlives its client.
  EXPECT_EQ(bob.refusal({"task", "claim", "2", "--actor", "late"}), GetParam() ? "" : "conflict");
  EXPECT_THAT(bob.ask({"task", "list"}).each("tasks", "owner"),
              UnorderedElementsAre("early", GetParam() ? "late" : "cut"));
  EXPECT_EQ(server.run("SELECT count(*) FROM annals_data.steps WHERE action = 'claimed'"), "2");
  EXPECT_EQ(server.run("SELECT value FROM annals_data.counts WHERE counter = 1 AND run = '*'"),
            "2");
}

TEST_F(TeamTest, AWriterThatCommitsLateNeverAppearsInTheMiddleOfAWalk) {
  for (const char* text : {"1", "2", "3"}) ann.ask({"fact", "add", text});
  close_gate("facts", "new.text = 'slow'");
  const Process slow(ann.command({"fact", "add", "slow"}));
  await_at_gate();
  const Process quick(bob.command({"fact", "add", "quick"}));
  while (!quick.has_ended() &&
         server.run("SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock'") == "0")
    sleep_ms(10);
  bob.ask({"fact", "add", "of another workspace", "--workspace", bob.root()});

  const Words view{"board", "--view", "facts", "--limit", "1"};
  Output page = bob.ask(view);
  Words walked = page.each("items", "text");
  open_gate();
  EXPECT_EQ(slow.wait().status + quick.wait().status, 0);
  while (page.json["next_page"].is_text()) {
    Words next = view;
    next.insert(next.end(), {"--page", page["next_page"]});
    page = bob.ask(next);
    walked.push_back(page.each("items", "text").at(0));
  }
  EXPECT_THAT(walked, ElementsAre("3", "2", "1"));
  EXPECT_THAT(bob.ask({"board", "--view", "facts"}).each("items", "text"),
              ElementsAre("quick", "slow", "3", "2", "1"));
}

TEST(TeamOutage, AServerThatIsDownOrSilentIsNamedAndHooksGoOn) {
  const int silent_port = bench::free_port();
  const int silent = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  const sockaddr_in address{
      .sin_family = AF_INET, .sin_port = htons(silent_port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
  ASSERT_EQ(
      bind(silent, reinterpret_cast<const sockaddr*>(&address), sizeof address) + listen(silent, 8),
      0);
  for (const int port : {bench::free_port(), silent_port}) {
    Member ann(fmt::format("postgresql://ann@127.0.0.1:{}/team", port),
               "git@example.com:acme/shop.git");
    const Output failed = ann.run({"task", "add", "t", "--timeout", "1s"});
    EXPECT_EQ(failed.status, 1);
    EXPECT_THAT(failed.err,
                ::testing::AllOf(HasSubstr(std::to_string(port)), HasSubstr("--db local")));
    // A hook that ran into its last-resort alarm would say nothing.
    ann.session.prompt("Mend the pool")
        .call("c", "TodoWrite", R"({"todos":[{"content":"Read pool.ts","status":"in_progress"}]})")
        .result("c", "ok");
    EXPECT_THAT(ann.hook("SessionStart", {{"source", "resume"}}), HasSubstr("pool.ts"));
    std::string told;
    for (int again = 0; again < 5; ++again) told += ann.fail("make");
    EXPECT_THAT(told, HasSubstr("loop guard"));
  }
  close(silent);
}

}  // namespace
}  // namespace annals::testing
