# shellcheck shell=bash
# What the scripts share: installing system packages, and building.
# Everything here writes to stderr and leaves stdin alone, which belong to the caller's command.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)
cache=${XDG_CACHE_HOME:-${HOME:-$root}/.cache}
test_models=${ANNALS_TEST_MODELS:-$cache/annals-tests/models}
# Not in the cache: as root, the tests run PostgreSQL as nobody, who cannot enter root's home.
pgvector_prefix=/var/tmp/annals-tests-pgvector-$(id -u)

# One package a word: DEBIAN_NAME:HOMEBREW_NAME:PROGRAM. A program on the PATH will do instead.
build_packages=(
  g++::c++ cmake:cmake:cmake ninja-build:ninja:ninja pkg-config:pkgconf:pkg-config
  libfmt-dev:fmt libhowardhinnant-date-dev:howard-hinnant-date libre2-dev:re2
  libsimdjson-dev:simdjson libsodium-dev:libsodium libsqlite3-dev:sqlite libstemmer-dev:snowball
  libtomlplusplus-dev:tomlplusplus libutf8proc-dev:utf8proc libxxhash-dev:xxhash libzstd-dev:zstd
  libyaml-dev:libyaml nlohmann-json3-dev:nlohmann-json libcpp-httplib-dev:cpp-httplib libssl-dev:openssl
  libbrotli-dev zlib1g-dev libpq-dev:libpq libcurl4-openssl-dev libdnnl-dev:onednn
  nodejs:node:node npm:node:npm
)
# shellcheck disable=SC2034
test_packages=(
  "${build_packages[@]}" libgtest-dev:googletest libgmock-dev librapidcheck-dev:rapidcheck
  ccache:ccache:ccache git:git:git openssl:openssl:openssl python3:python ripgrep:ripgrep:rg zstd:zstd:zstd
  postgresql:postgresql chromium:chromium:chromium zsh:zsh:zsh fish:fish:fish groff-base:groff:groff
  shfmt:shfmt:shfmt tzdata python3-pytest:pytest:pytest golang-go:go:go cargo:rust:cargo curl:curl:curl
)

fail() {
  printf 'error: %s\n' "$1" >&2
  [ $# -lt 2 ] || printf 'hint:  %s\n' "$2" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

install_with_apt() {
  local installed package missing=() as_root=()
  installed=$(dpkg-query -W -f='${db:Status-Status} ${Package}\n' "$@" 2>/dev/null) || true
  for package; do
    grep -qxF "installed $package" <<<"$installed" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  if [ "$(id -u)" != 0 ]; then
    has sudo || fail "system packages are missing" "as root: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}"
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive "PATH=$PATH:/usr/sbin:/sbin"
    apt-get -qq -o DPkg::Lock::Timeout=300)
  # One broken source fails the update, though the others may hold all that is needed.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null ||
    fail "the packages could not be installed" "as root: apt-get install ${missing[*]}"
}

install_with_brew() {
  local formula
  for formula; do
    brew list --versions "$formula" >/dev/null || brew install "$formula"
  done
  export CMAKE_PREFIX_PATH
  CMAKE_PREFIX_PATH=$(brew --prefix sqlite)
}

install_packages() {
  local row debian homebrew program for_apt=() for_brew=()
  for row; do
    IFS=: read -r debian homebrew program <<<"$row"
    if [ -n "$program" ] && has "$program"; then continue; fi
    for_apt+=("$debian")
    [ -z "$homebrew" ] || for_brew+=("$homebrew")
  done
  if [ ${#for_apt[@]} -eq 0 ]; then
    return
  elif has apt-get; then
    install_with_apt "${for_apt[@]}"
  elif has brew; then
    install_with_brew "${for_brew[@]}"
  elif [ ! -e "$root/build/build.ninja" ]; then
    echo "Annals needs your system's equivalents of these Debian packages: ${for_apt[*]}"
  fi
} >&2 </dev/null

cores() { nproc 2>/dev/null || getconf _NPROCESSORS_ONLN; }

# Shows a command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output"
    return 1
  }
}

install_node_modules() {
  [ "$root/node_modules/.package-lock.json" -nt "$root/package-lock.json" ] ||
    quietly npm ci --prefix "$root"
} >&2 </dev/null

# build TARGET [CMAKE_OPTION...]
build() (
  local target=$1
  shift
  cd "$root" || exit
  mkdir -p build
  if has flock; then
    exec 9>build/.lock
    flock 9
  fi
  # A build folder that was moved or copied still names the old sources.
  if [ ! -e build/build.ninja ] ||
    ! grep -qxF "CMAKE_HOME_DIRECTORY:INTERNAL=$root" build/CMakeCache.txt; then
    echo "Building Annals. The first time takes a few minutes."
    quietly cmake --fresh --preset default -DANNALS_TESTS=OFF "$@"
  elif [ $# -gt 0 ]; then
    quietly cmake --preset default "$@"
  fi
  if [ -t 2 ] && [ ! -e build/bin/annals ]; then
    ninja -C build -j "$(cores)" "$target"
  else
    quietly ninja -C build -j "$(cores)" "$target"
  fi
) >&2 </dev/null

# Downloads them the first time, with the program just built. Without them, their tests are skipped.
install_test_models() (
  [ -z "${ANNALS_TEST_MODELS:-}" ] || return 0
  store=$(dirname "$test_models")
  [ -e "$test_models/checksums" ] || echo "Downloading the models for the tests to $store."
  variables=(HOME="$store")
  for name in HF_ENDPOINT HTTPS_PROXY https_proxy NO_PROXY no_proxy SSL_CERT_FILE SSL_CERT_DIR; do
    [ -z "${!name:-}" ] || variables+=("$name=${!name}")
  done
  quietly env -i "${variables[@]}" "$root/build/bin/annals" model install --yes --store "$store" ||
    echo "The tests that need the models will be skipped."
) >&2 </dev/null

# Debian 12 has no pgvector. Without micromamba, the tests that need it are skipped.
install_pgvector() {
  [ -z "${ANNALS_TEST_PGVECTOR:-}" ] && [ ! -e "$pgvector_prefix" ] && has micromamba || return 0
  quietly micromamba create --yes --prefix "$pgvector_prefix" --channel conda-forge postgresql pgvector ||
    echo "The tests that need pgvector will be skipped."
} >&2 </dev/null

# run_tests BUILD_FOLDER [CTEST_OPTION...]
run_tests() (
  # No test may see the real home, where agents keep their logs.
  home=$(mktemp -d)
  trap 'rm -rf "$home"' EXIT
  [ ! -O "$pgvector_prefix" ] || : "${ANNALS_TEST_PGVECTOR:=$pgvector_prefix/bin}"
  env -i HOME="$home" PATH="$PATH" TMPDIR="${TMPDIR:-/tmp}" ANNALS_TEST_MODELS="$test_models" \
    ANNALS_TEST_PGVECTOR="${ANNALS_TEST_PGVECTOR:-}" RUSTUP_HOME="${RUSTUP_HOME:-${HOME:-}/.rustup}" \
    ctest --test-dir "$1" -j "$(cores)" --output-on-failure --no-tests=error "${@:2}"
)

# build_with_clang PRESET TARGET...
build_with_clang() (
  cd "$root" || exit
  install_packages "${test_packages[@]}" clang-19 libclang-rt-19-dev llvm-19
  quietly cmake --preset "$1"
  quietly ninja -C "build-$1" -j "$(cores)" "${@:2}"
)
