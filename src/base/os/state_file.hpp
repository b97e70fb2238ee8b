// A small file of state, locked for as long as this object lives. It is written in place and not
// synced. If it is torn, or was saved under another version, load() gives the default state.
#pragma once

#include "base/archive.hpp"
#include "base/hash.hpp"
#include "base/os/files.hpp"
#include "base/os/stop.hpp"

namespace annals {

class StateFile {
 public:
  // Makes its folder, and holds its lock. Throws `busy` if `stop` comes first.
  StateFile(const std::string& path, Hash version, const Stop& stop);

  template <class State>
  [[nodiscard]] State load() const {
    State state{};
    ByteReader in(content_);
    if (!content_.empty()) read_value(in, state);
    return state;
  }

  template <class State>
  void save(const State& state) {
    ByteWriter out;
    write_value(out, state);
    replace(std::move(out.bytes()));
  }

 private:
  void replace(std::string content);

  File file_;
  Hash version_;
  std::string content_;
};

}  // namespace annals
