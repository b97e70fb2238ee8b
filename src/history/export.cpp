#include "history/export.hpp"

#include "history/redaction.hpp"
#include "history/store/transcript.hpp"
#include "hosts/annals_format/writer.hpp"
#include "redact/output.hpp"

namespace annals::history {

std::int64_t export_session(Store& store, SessionId id,
                            const std::function<void(const std::string&)>& write_line) {
  const auto mask = [](std::string& text) {
    text = redact::escape_for(text, redact::Destination::outside);
  };
  const Session session = load_session(store, id);
  SessionInfo info = session.info;
  info.workspace = session.workspace_path;
  if (info.remote.empty()) {
    db::Rows row =
        store.db().query("SELECT remote FROM workspaces WHERE id = ?", session.workspace);
    if (row.next()) info.remote = row.text(0);
  }
  for_each_text(info, mask);
  write_line(hosts::session_line(info));

  for_each_entry(store, session, [&](std::int64_t /*seq*/, Entry& entry) {
    for_each_text(entry.event, mask);
    write_line(hosts::event_line(entry.event));
    return true;
  });
  return session.events;
}

}  // namespace annals::history
