#include "model/client.hpp"

#include <gmock/gmock.h>
#include <sys/wait.h>

#include <csignal>
#include <fstream>

#include "support/models.hpp"
#include "support/scratch.hpp"

namespace annals::testing {
namespace {

using model::ModelState;
using ::testing::HasSubstr;

std::string failure_of(model::Client& client) {
  try {
    std::ignore = client.embed({"a text"}, 64);
  } catch (const Error& error) {
    EXPECT_TRUE(error.hint().starts_with("annals model install"));
    return error.what();
  }
  return "it worked";
}

void change_a_byte(const std::string& path) {
  std::fstream(path, std::ios::in | std::ios::out).seekp(100'000).put('\x7F');
}

struct ModelClient : ::testing::Test {
  void SetUp() override { INSTALL_MODELS_OR_SKIP(store.root()); }

  [[nodiscard]] std::string failure_of_new_client() const {
    model::Client client(folder, 1);
    return failure_of(client);
  }
  [[nodiscard]] std::string own(const model::ModelFile& file) const {
    return own_model_file(store.root(), model::embedder, file);
  }

  Scratch store;
  std::string folder = model::models_folder(store.root());
};

TEST(ModelMissing, IsAnErrorOfEachRequest) {
  const Scratch store;
  EXPECT_EQ(model::state_of_models(store.root()), ModelState::missing);
  model::Client client(store.root(), 1);
  EXPECT_EQ(failure_of(client), "the model is not installed");
  EXPECT_EQ(failure_of(client), "the model is not installed");
}

TEST_F(ModelClient, TakesNoTextsAnyBytesAndAnyLimit) {
  model::Client client(folder, 2);
  EXPECT_THAT(client.embed({}, 64), ::testing::IsEmpty());
  EXPECT_THAT(client.rerank("pool", {}, 64), ::testing::IsEmpty());
  EXPECT_EQ(client.embed({"po\xFFol\n"}, 64), client.embed({"pool"}, 64));
  const std::string huge(1'000'000, '!');
  EXPECT_EQ(client.embed({huge}, 0), client.embed({"!!!!!!"}, 64));
  EXPECT_EQ(client.embed({huge}, 100'000), client.embed({huge}, 512));
}

TEST_F(ModelClient, ReportsAFileThatIsCutShortOrGone) {
  const std::string path = own(model::embedder.weights);
  std::filesystem::resize_file(path, 1000);
  EXPECT_EQ(model::state_of_models(folder), ModelState::damaged);
  EXPECT_THAT(failure_of_new_client(), HasSubstr("model.safetensors has 1000 bytes instead of"));
  remove_tree(path);
  EXPECT_THAT(failure_of_new_client(), HasSubstr("model.safetensors is missing"));
}

TEST_F(ModelClient, FindsOutAChangedByteAndRemembersIt) {
  change_a_byte(own(model::embedder.weights));
  EXPECT_THAT(failure_of_new_client(), HasSubstr("model.safetensors has the wrong checksum"));
  EXPECT_EQ(model::state_of_models(folder), ModelState::damaged);
  EXPECT_EQ(model::state_of_model(folder, model::reranker), ModelState::installed);
}

TEST_F(ModelClient, HashesOnlyWhatHasANewStampButAFullCheckHashesAll) {
  const std::string path = own(model::embedder.vocabulary);
  EXPECT_EQ(failure_of_new_client(), "it worked");
  const auto time = std::filesystem::last_write_time(path);
  change_a_byte(path);
  std::filesystem::last_write_time(path, time);
  EXPECT_EQ(failure_of_new_client(), "it worked");
  EXPECT_EQ(model::check_models(folder), ModelState::damaged);
  EXPECT_THAT(failure_of_new_client(), HasSubstr("vocab.txt has the wrong checksum"));
}

TEST_F(ModelClient, GivesNoVectorFromAFileThatChangedUnderIt) {
  const std::string path = own(model::embedder.weights);
  model::Client client(folder, 1);
  EXPECT_EQ(failure_of(client), "it worked");
  change_a_byte(path);
  EXPECT_THAT(failure_of(client), HasSubstr("changed while it was in use"));
}

#ifdef __linux__
TEST_F(ModelClient, SurvivesTheHelpersDeath) {
  model::Client client(folder, 1);
  EXPECT_EQ(failure_of(client), "it worked");
  pid_t helper = 0;
  ASSERT_TRUE(std::ifstream("/proc/thread-self/children") >> helper);
  kill(helper, SIGKILL);
  siginfo_t state{};
  waitid(P_PID, static_cast<id_t>(helper), &state, WEXITED | WNOWAIT);
  EXPECT_THAT(failure_of(client), HasSubstr("ended unexpectedly, with status 137"));
  EXPECT_THAT(failure_of(client), HasSubstr("ended unexpectedly"));
}
#endif

}  // namespace
}  // namespace annals::testing
