#include "api/encoding.hpp"

namespace annals::api {

Json encode(const team::ServerSetup& setup) {
  return {{"server", setup.server},
          {"format_version", setup.format_version},
          {"changed", setup.was_changed}};
}

Json encode(const PushReport& report) {
  Json workspaces = Json::array();
  team::Sent total;
  for (const auto& [name, sent, unchanged] : report.workspaces) {
    workspaces.push_back({{"name", name},
                          {"sessions", sent.sessions},
                          {"blocks", sent.blocks},
                          {"bytes", sent.bytes},
                          {"unchanged", unchanged}});
    total += sent;
  }
  Json board;
  if (report.board)
    board = {{"tasks", report.board->tasks},
             {"facts", report.board->facts},
             {"already_there", report.board->was_there}};
  return {{"server", report.server},
          {"dry_run", report.is_dry_run},
          {"sessions", total.sessions},
          {"blocks", total.blocks},
          {"bytes", total.bytes},
          {"forgotten", report.forgotten},
          {"workspaces", workspaces},
          {"board", board},
          {"logs_left", report.coverage.logs_left}};
}

Json encode(const GrantList& list) {
  Json grants = Json::array();
  for (const auto& [role, may_write] : list.grants)
    grants.push_back({{"role", role}, {"write", may_write}});
  return {{"workspace", list.workspace}, {"grants", grants}};
}

}  // namespace annals::api
