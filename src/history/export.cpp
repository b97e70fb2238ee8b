#include "history/export.hpp"

#include "history/store/transcript.hpp"
#include "hosts/annals_format/writer.hpp"
#include "redact/output.hpp"

namespace annals::history {

std::int64_t export_session(Store& store, SessionId id,
                            const std::function<void(const std::string&)>& write_line) {
  const auto mask = [](std::string_view text) {
    return redact::escape_for(text, redact::Destination::outside);
  };
  const Session session = load_session(store, id);
  SessionInfo info = session.info;
  info.workspace = session.workspace_path;
  if (info.remote.empty()) {
    db::Rows row =
        store.db().query("SELECT remote FROM workspaces WHERE id = ?", session.workspace);
    if (row.next()) info.remote = row.text(0);
  }
  write_line(hosts::session_line(info, mask));

  for_each_entry(store, session, [&](std::int64_t /*seq*/, const Entry& entry) {
    write_line(hosts::event_line(entry.event, mask));
    return true;
  });
  return session.events;
}

}  // namespace annals::history
