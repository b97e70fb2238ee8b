#include "base/git/identity.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/git/command.hpp"
#include "base/os/files.hpp"
#include "base/text.hpp"

namespace annals {
namespace {

// A reflog's line starts with the old and the new commit.
std::string oldest_in_reflog(const std::string& git_folder) try {
  const std::string path = git_folder + "/logs/HEAD";
  if (!exists(path)) return {};
  const std::string head = File::open_to_read(path).read_at(0, 140);
  const std::vector<std::string_view> fields = split(head, ' ');
  const bool is_commit =
      fields.size() > 2 && fields[1].find_first_not_of("0123456789abcdef") == std::string::npos;
  return is_commit ? std::string(fields[1]) : "";
} catch (const Error&) {
  return {};  // Someone else's repository.
}

// Git writes `description` once, with the folder, and never again.
std::int64_t creation_of(const std::string& git_folder) {
  return stamp_of_file(git_folder + "/description").value_or(FileStamp{}).modified_ns;
}

bool has_commit(const Repository& repository, const std::string& commit) try {
  // With --missing, a partial clone does not ask its server for what it lacks.
  return !git_records(repository.checkout,
                      {"rev-list", "-1", "--missing=print", "--ignore-missing", commit, "--"},
                      Environment::of_process())
              .empty();
} catch (const Error&) {
  return false;
}

}  // namespace

RepositoryIdentity identity_of(const Repository& repository) {
  if (repository.git_folder.empty()) return {};
  return {.git_folder = hash_text(repository.git_folder),
          .created_ns = creation_of(repository.git_folder),
          .remote = remote_of(repository),
          .first_commit = oldest_in_reflog(repository.git_folder)};
}

RepositoryIdentity identity_of_plain_folder(const std::string& path) {
  return {.folder_born_ns = times_of_folder(path).born_ns};
}

bool is_same_repository(const RepositoryIdentity& known, const Repository& repository) {
  if (known.folder_born_ns != 0)
    return known.folder_born_ns == times_of_folder(repository.root).born_ns;
  if (known.created_ns != 0 && known.created_ns == creation_of(repository.git_folder)) return true;
  const std::vector<std::string> remotes = remotes_of(repository);
  if (std::ranges::count(remotes, known.remote) > 0) return true;
  if (names_server(known.remote) && std::ranges::any_of(remotes, names_server)) return false;
  if (known.first_commit.empty()) return true;  // Nothing speaks against it.
  return known.first_commit == oldest_in_reflog(repository.git_folder) ||
         has_commit(repository, known.first_commit);
}

Hash id_of(const Repository& repository, const RepositoryIdentity& identity,
           std::span<const KnownRepository> known) {
  const Hash of_path = hash_text(repository.root);
  std::vector<const KnownRepository*> here;
  for (const KnownRepository& one : known) {
    const bool shares_git_folder =
        identity.git_folder != 0 && one.identity.git_folder == identity.git_folder;
    if (one.id == of_path || one.path == repository.root || shares_git_folder) here.push_back(&one);
  }
  // An exact match on creation time comes before one by remote or commit.
  for (const KnownRepository* one : here) {
    if (identity.created_ns != 0 && one->identity.created_ns == identity.created_ns) return one->id;
  }
  for (const KnownRepository* one : here) {
    // A store of format 2 has only the remote, which may have been changed since. A copy that was
    // there before the last session is the one that it knew.
    const bool was_there = one->identity.created_ns == 0 && one->identity.folder_born_ns == 0 &&
                           identity.created_ns != 0 && identity.created_ns / ns_a_ms <= one->seen;
    if (was_there || is_same_repository(one->identity, repository)) return one->id;
  }
  return here.empty() ? of_path : successor_id(repository.root, identity);
}

Hash successor_id(const std::string& root, const RepositoryIdentity& identity) {
  return hash_text(identity.remote,
                   hash_number(static_cast<std::uint64_t>(identity.created_ns), hash_text(root)));
}

Hash id_at(const std::string& path, std::span<const KnownRepository> known) {
  const std::optional<Repository> repository = repository_rooted_at(path);
  return repository ? id_of(*repository, identity_of(*repository), known) : hash_text(path);
}

std::vector<Hash> ids_to_merge(const std::string& from, const std::string& into,
                               std::span<const KnownRepository> known) {
  const std::optional<Repository> target = repository_rooted_at(into);
  const Hash target_id = id_at(into, known);
  std::vector<Hash> all;
  std::vector<Hash> same;
  for (const KnownRepository& one : known) {
    if (one.id == target_id || (one.id != hash_text(from) && one.path != from)) continue;
    all.push_back(one.id);
    if (target && is_same_repository(one.identity, *target)) same.push_back(one.id);
  }
  if (all.size() < 2 || from == into) return all;
  if (!same.empty()) return same;
  return repository_rooted_at(from) ? std::vector{id_at(from, known)} : all;
}

}  // namespace annals
