name: Release
on:
  push:
    tags: ["[0-9]*", "v[0-9]*"]
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  HOMEBREW_NO_AUTO_UPDATE: "1"

jobs:
  tag:
    runs-on: ubuntu-24.04
    timeout-minutes: 5
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - run: bash .github/scripts/check_tag.sh "$GITHUB_REF_NAME"

  test:
    needs: tag
    uses: ./.github/workflows/test.yml

  linux:
    needs: tag
    runs-on: ubuntu-24.04
    container: swift:6.3-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - run: bash Tests/Tools/shell/require.sh make
      - run: make dist
      - name: The tool needs no shared library
        run: readelf --dynamic .build/release/stubwright | grep 'no dynamic section'
      - uses: actions/upload-artifact@v7
        with: {name: archive-linux, path: .build/dist/*.tar.gz, include-hidden-files: true, if-no-files-found: error}

  macos:
    needs: tag
    strategy:
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      # Later compilers may link to a Swift library that older systems lack.
      - run: bash .github/scripts/choose_xcode.sh newest 16 >>"$GITHUB_ENV"
      - run: echo "PKG_CONFIG_PATH=$(brew --prefix)/opt/openssl@3/lib/pkgconfig" >>"$GITHUB_ENV"
      - run: make dist
        env: {COPYFILE_DISABLE: "1"}
      - name: The tool needs only the system's libraries and the formula's
        run: |
          otool -L .build/release/stubwright | tail -n +2 | tee "$RUNNER_TEMP/libraries"
          allowed="/usr/lib|/System/Library|$(brew --prefix)/opt/(libyaml|openssl@3)"
          if grep -vE "^[[:space:]]*($allowed)/" "$RUNNER_TEMP/libraries"; then exit 1; fi
      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ matrix.runner }}
          path: .build/dist/*.tar.gz
          include-hidden-files: true
          if-no-files-found: error

  # Each archive checks the example project on another system than the one that built it.
  try:
    needs: [linux, macos]
    strategy:
      matrix:
        include:
          - {runner: ubuntu-24.04, archive: linux}
          - {runner: macos-26, archive: macos-15}
          - {runner: macos-26-intel, archive: macos-15-intel}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v7
        with:
          name: archive-${{ matrix.archive }}
          path: .build
      - run: brew install libyaml openssl@3
        if: runner.os == 'macOS'
      - run: tar -xzf .build/*.tar.gz --strip-components=1 -C .build && env -i .build/bin/stubwright check

  publish:
    needs: [test, try]
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - uses: actions/download-artifact@v7
        with: {pattern: archive-*, merge-multiple: true, path: dist}
      - run: bash .github/scripts/describe_release.sh dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
