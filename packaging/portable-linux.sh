#!/usr/bin/env bash
# portable-linux.sh TREE: makes an installed tree need no library of the machine that it runs on.
# `annals` is linked again, statically, since every hook pays for its start. Its two helpers keep
# their shared libraries, which go beside them with the C library and its loader.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/../scripts/common.sh"

tree=$1
helpers=$tree/libexec/annals
licences=$tree/share/doc/annals/licences
static_libraries=(re2 sodium sqlite3 stemmer utf8proc xxhash yaml zstd m)

has dpkg-query || fail "the archive for Linux is built on Debian or Ubuntu"
install_packages dpkg-dev xz-utils
# By their versions, so that new headers are never linked with old objects.
static=$root/build/static/$(dpkg-query -W libfmt-dev libsimdjson-dev | cksum | cut -d' ' -f1)

# Debian has these two only as shared libraries, so they are compiled from its source packages.
fetch_sources() (
  mkdir -p "$static/apt/lists/partial" "$static/apt/sources"
  cd "$static"
  shopt -s nullglob
  for list in /etc/apt/sources.lis[t] /etc/apt/sources.list.d/*.{list,sources}; do
    sed -E 's/^(Types: )?deb( |$)/\1deb-src\2/' "$list" >"apt/sources/${list##*/}"
  done
  local apt=(apt-get -qq -o Dir::Etc::SourceList=- -o "Dir::Etc::SourceParts=$PWD/apt/sources"
    -o "Dir::State::Lists=$PWD/apt/lists" -o "Dir::Cache=$PWD/apt")
  # A source that has no source packages fails the update, though the others may have them.
  "${apt[@]}" update >/dev/null 2>&1 || true
  # shellcheck disable=SC2046  # One word for each.
  quietly "${apt[@]}" source $(dpkg-query -W -f='${source:Package}=${source:Version} ' libfmt-dev libsimdjson-dev)
)

link_statically() {
  local compile=(c++ -std=c++20 -O2 -DNDEBUG -pthread)
  if [ ! -e "$static/simdjson.o" ]; then
    fetch_sources
    "${compile[@]}" -c "$static"/fmtlib-*/src/format.cc -o "$static/format.o"
    "${compile[@]}" -DSIMDJSON_THREADS_ENABLED=1 -c "$static"/simdjson-*/singleheader/simdjson.cpp -o "$static/simdjson.o"
  fi
  quietly "${compile[@]}" -static-pie -s -I"$root/src" -o "$tree/bin/annals" \
    "$root/src/program/main.cpp" "$root/packaging/static_users.cpp" "$static"/{format,simdjson}.o \
    -Wl,--start-group "$root"/build/libannals_*.a -Wl,--end-group "${static_libraries[@]/#/-l}"
}

shared_libraries() { ldd "$root"/build/libexec/annals/* | sed -n 's/.* => \(\/[^ ]*\).*/\1/p' | sort -u; }

bundle_helpers() {
  local gconv helper
  mkdir -p "$helpers/lib/gconv"
  shared_libraries | xargs cp -L -t "$helpers/lib"
  cp -L "$(ldd "$helpers/annals-model" | sed -n 's/^\s*\(\/[^ ]*\).*/\1/p')" "$helpers/ld.so"
  gconv=$(dirname "$(c++ -print-file-name=libc.a)")/gconv
  cp "$gconv/UTF-16.so" "$helpers/lib/gconv"
  cat "$gconv"/gconv-modules{,.d/*.conf} | grep '^module.*\sUTF-16\s' >"$helpers/lib/gconv/gconv-modules"
  for helper in annals-network annals-model; do
    mv "$helpers/$helper" "$helpers/lib"
    install "$root/packaging/start-helper.sh" "$helpers/$helper"
  done
}

# Each package's own notice, and the exact source that it was built from.
copy_licences() {
  local name package
  {
    shared_libraries
    for name in "${static_libraries[@]}" c stdc++ gcc; do c++ -print-file-name="lib$name.a"; done
    printf '%s\n' /usr/include/{simdjson.h,fmt/core.h,date/date.h,nlohmann/json.hpp,toml++/toml.h}
  } | xargs realpath | sed 'p; s|^/usr/lib/|/lib/|' | { xargs dpkg-query -S 2>/dev/null || true; } | cut -d: -f1 | sort -u |
    while read -r package; do
      cp -L "/usr/share/doc/$package/copyright" "$licences/$package.txt"
      dpkg-query -W -f='${Package} is built from the source package ${source:Package} ${source:Version}\n' "$package"
    done >"$licences/sources.txt"
  cp -RL /usr/share/common-licenses "$licences"
}

link_statically
bundle_helpers
copy_licences
