#include "history/import/open_calls.hpp"

#include <algorithm>

#include "history/import/own_output.hpp"

namespace annals::history {
namespace {

// Interrupted calls never get a result.
constexpr std::size_t max_open_calls = 256;

}  // namespace

void OpenCalls::pair(Entry& entry) {
  Event& event = entry.event;
  if (event.kind == EventKind::tool_call) {
    entry.is_own = only_calls_annals(event);
    std::erase_if(calls_, [&](const Call& open) { return open.id == event.call_id; });
    if (calls_.size() == max_open_calls) calls_.erase(calls_.begin());
    calls_.push_back(
        {event.call_id, event.tool, event.files_read, event.files_edited, entry.is_own});
  } else if (event.kind == EventKind::tool_result) {
    const auto call = std::ranges::find(calls_, event.call_id, &Call::id);
    if (call == calls_.end()) return;
    event.tool = std::move(call->tool);
    if (event.files_read.empty()) event.files_read = std::move(call->files_read);
    if (event.files_edited.empty()) event.files_edited = std::move(call->files_edited);
    entry.is_own = call->is_own;
    calls_.erase(call);
  }
}

void OpenCalls::write(ByteWriter& out) const {
  out.count(calls_.size());
  for (const Call& call : calls_) {
    out.text(call.id);
    out.text(call.tool);
    out.texts(call.files_read);
    out.texts(call.files_edited);
    out.count(call.is_own ? 1 : 0);
  }
}

void OpenCalls::read(ByteReader& in) {
  for (std::uint64_t left = in.count(); left > 0; --left) {
    calls_.push_back({.id = std::string(in.text()),
                      .tool = std::string(in.text()),
                      .files_read = in.texts(),
                      .files_edited = in.texts(),
                      .is_own = in.count() != 0});
  }
}

}  // namespace annals::history
