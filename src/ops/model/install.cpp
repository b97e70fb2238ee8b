// `annals model install`
#include "model/install.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "ops/core/operation.hpp"
#include "ops/model/offer.hpp"
#include "ops/model/report.hpp"

namespace annals::ops {
namespace {

struct ModelInstallArguments {
  std::optional<std::string> from;
};

constexpr auto model_install_parameters =
    parameters_of<ModelInstallArguments>(option<&ModelInstallArguments::from>(
        "from", "DIR", "copy the files from anywhere below this folder, and download nothing"));

// Counts the bytes of all wanted files, and clears its bar when it goes.
class InstallProgress {
 public:
  InstallProgress(const Caller& caller, const std::vector<model::WantedFile>& wanted)
      : caller_(&caller) {
    for (const model::WantedFile& each : wanted) in_all_ += each.file.bytes;
  }
  InstallProgress(const InstallProgress&) = delete;
  InstallProgress& operator=(const InstallProgress&) = delete;
  ~InstallProgress() { show(0, 0); }

  void append(model::PartialFile& partial, std::string_view bytes) const {
    partial.append(bytes);
    show(in_finished_files_ + partial.size(), in_all_);
  }
  void finish_file(const model::ModelFile& file) { in_finished_files_ += file.bytes; }

 private:
  void show(std::int64_t done, std::int64_t in_all) const {
    if (caller_->client().show_installing) caller_->client().show_installing(done, in_all);
  }

  const Caller* caller_;
  std::int64_t in_all_ = 0;
  std::int64_t in_finished_files_ = 0;
};

void require_not_stopped(const Caller& caller) {
  if (!caller.stop().requested()) return;
  throw Error(ErrorCode::busy, "the installation was stopped before its end",
              "run it again to carry on");
}

void download_models(Context& context, model::Installation& installation) {
  const Caller& caller = context.caller;
  const Environment& environment = caller.client().environment;
  const std::vector<model::WantedFile> wanted = installation.wanted();
  if (wanted.empty()) return;
  caller.confirm(download_question(caller, wanted));

  InstallProgress progress(caller, wanted);
  for (const model::WantedFile& each : wanted) {
    installation.add(each, [&](model::PartialFile& partial) {
      context.stores.network().download(
          {.url = fmt::format("{}/{}/resolve/{}/{}", model_hub(environment),
                              each.model.repository(), each.model.revision, each.file.name),
           .offset = partial.size(),
           .environment = environment,
           .stop = caller.stop(),
           .restart = [&] { partial.restart(); },
           .receive = [&](std::string_view bytes) { progress.append(partial, bytes); }});
      require_not_stopped(caller);
    });
    progress.finish_file(each.file);
  }
}

// What is found is kept even if more is missing, so the two models may come from two folders.
void copy_models(const Caller& caller, const std::string& from, model::Installation& installation) {
  if (from.empty()) throw Error(ErrorCode::usage, "--from needs a folder");
  if (!is_folder(from)) throw Error(ErrorCode::not_found, fmt::format("{} is not a folder", from));
  constexpr std::size_t chunk_bytes = std::size_t{1} << 20;
  const std::vector<model::WantedFile> wanted = installation.wanted();
  InstallProgress progress(caller, wanted);
  std::vector<std::string> lacking;
  for (const model::WantedFile& each : wanted) {
    require_not_stopped(caller);
    const std::optional<std::string> path = model::find_copy(each.file, from);
    if (!path) {
      lacking.push_back(fmt::format("{} of {}", each.file.name, each.model.repository()));
      continue;
    }
    const File source = File::open_to_read(*path);
    installation.add(each, [&](model::PartialFile& partial) {
      for (std::string chunk; !(chunk = source.read_at(partial.size(), chunk_bytes)).empty();) {
        require_not_stopped(caller);
        progress.append(partial, chunk);
      }
    });
    progress.finish_file(each.file);
  }
  if (lacking.empty()) return;
  throw Error(ErrorCode::not_found,
              fmt::format("{} holds no intact copy of {}", from, join(lacking, ", ")),
              "annals model status --json names the revisions; a git clone needs git lfs pull");
}

ModelReport run_model_install(Context& context, const ModelInstallArguments& arguments) {
  const std::string folder = model::models_folder(context.caller.store_folder());
  model::Installation installation(folder);
  if (arguments.from) {
    copy_models(context.caller, context.caller.expand_home(*arguments.from), installation);
  } else {
    download_models(context, installation);
  }
  installation.finish();
  // Only for a person. A script decides for itself when to spend minutes of processor time.
  if (context.caller.client().is_at_terminal) context.importer.embed_detached();
  ModelReport report = report_on_models(folder);
  report.vectors = history::vector_coverage(context.stores.history(), history::Scope::everything());
  return report;
}

}  // namespace

extern constinit const Operation model_install_operation{
    .name = "model install",
    .summary = "Download a small local model, so that search goes by meaning too",
    .examples = "model install\nmodel install --from ~/.cache/huggingface",
    .is_local = true,
    .needs_shared_libraries = true,
    .handler = handler<run_model_install, model_install_parameters>,
};

}  // namespace annals::ops
