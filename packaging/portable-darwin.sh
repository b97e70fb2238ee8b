#!/usr/bin/env bash
# portable-darwin.sh TREE: puts the Homebrew libraries that an installed tree needs into it.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$(readlink -f "$0")")/../scripts/common.sh"

tree=$1
licences=$tree/share/doc/annals/licences
install_packages dylibbundler:dylibbundler:dylibbundler

# bundle PROGRAM PATH_FROM_IT_TO_THE_LIBRARIES
bundle() {
  quietly dylibbundler --bundle-deps --create-dir --overwrite-files --fix-file "$1" \
    --dest-dir "$tree/libexec/annals/lib" --install-path "@executable_path/$2"
}

bundle "$tree/bin/annals" ../libexec/annals/lib
bundle "$tree/libexec/annals/annals-network" lib
bundle "$tree/libexec/annals/annals-model" lib

formulae=$(printf '%s\n' "${build_packages[@]}" | cut -s -d: -f2 | grep -vxE '()|cmake|ninja|pkgconf|node')
# shellcheck disable=SC2086  # One word for each.
for formula in $formulae $(brew deps --union $formulae); do
  mkdir -p "$licences/$formula"
  find "$(brew --prefix "$formula")/" -maxdepth 1 \( -iname 'licen[cs]e*' -o -iname 'copy*' \) -exec cp -R {} "$licences/$formula" \;
done
