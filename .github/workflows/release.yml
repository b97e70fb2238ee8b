name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  linux:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container:
      image: debian:12
      # The clean root needs mounts of its own.
      options: --init --privileged
    timeout-minutes: 60
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - name: Check that the tag is the project's version
        run: grep -F "project(annals VERSION ${GITHUB_REF_NAME#v} " CMakeLists.txt
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: scripts/test
      - run: scripts/try-install portable
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: build/annals-*.tar.gz
          if-no-files-found: error

  macos:
    runs-on: macos-15
    # A failure here leaves out only this archive.
    continue-on-error: true
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test
      - run: tar -xzf "$(scripts/package --portable)" -C "$RUNNER_TEMP" --strip-components 1
      - run: '"$RUNNER_TEMP/bin/annals" --demo blame src/orders/checkout.ts'
      - uses: actions/upload-artifact@v4
        with:
          name: macos
          path: build/annals-*.tar.gz
          if-no-files-found: error

  publish:
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: release
          merge-multiple: true
      - run: cp ../scripts/install-release . && sha256sum -- * > ../SHA256SUMS && mv ../SHA256SUMS .
        working-directory: release
      - run: gh release create "$GITHUB_REF_NAME" release/* --verify-tag --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
