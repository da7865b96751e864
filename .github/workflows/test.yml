name: Test
on:
  push:
    branches: ["**"]
  pull_request:
  workflow_call:
permissions:
  contents: read
defaults:
  run:
    shell: bash
env:
  HOMEBREW_NO_AUTO_UPDATE: "1"

# No failure stops another job or a later test step, so one run shows all that is wrong.
jobs:
  linux:
    name: Linux, swift:${{ matrix.swift }}
    strategy:
      fail-fast: false
      matrix:
        swift: [6.0-bookworm, latest]
    runs-on: ubuntu-24.04
    container: swift:${{ matrix.swift }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - run: bash Tests/Tools/shell/require.sh make
      - run: make check
      - run: make test
        if: ${{ !cancelled() }}

  macos:
    name: macOS, ${{ matrix.pick }} Xcode ${{ matrix.xcode }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: macos-15, pick: oldest, xcode: 16}
          - {runner: macos-26, pick: newest, xcode: 26}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - run: bash .github/scripts/choose_xcode.sh ${{ matrix.pick }} ${{ matrix.xcode }} >>"$GITHUB_ENV"
      # Some images have OpenSSL 1.1 too.
      - run: echo "PKG_CONFIG_PATH=$(brew --prefix)/opt/openssl@3/lib/pkgconfig" >>"$GITHUB_ENV"
      - run: make check
      - run: make test
        if: ${{ !cancelled() }}

  ios:
    name: iOS simulator, ${{ matrix.pick }} Xcode ${{ matrix.xcode }} that has one
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: macos-15, pick: oldest, xcode: 16}
          - {runner: macos-26, pick: newest, xcode: 26}
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v6
        with: {persist-credentials: false}
      - run: bash .github/scripts/choose_xcode.sh ${{ matrix.pick }} ${{ matrix.xcode }} simulator >>"$GITHUB_ENV"
      # A first boot takes minutes, which would count against the tests' deadlines.
      - id: boot
        run: xcrun simctl bootstatus "$SIMULATOR" -b
      - name: The libraries' tests
        run: |
          bash .github/scripts/libraries_package.sh "$RUNNER_TEMP/Stubwright"
          cd "$RUNNER_TEMP/Stubwright"
          xcodebuild test -scheme Stubwright-Package -destination "platform=iOS Simulator,id=$SIMULATOR" \
            -resultBundlePath "$RUNNER_TEMP/libraries.xcresult" -IDEBuildingContinueBuildingAfterErrors=YES
      # Without PKG_CONFIG_PATH, since a user's Xcode has none.
      - name: The plugin in an Xcode project
        if: ${{ !cancelled() && steps.boot.outcome == 'success' }}
        working-directory: Tests/XcodeProject
        run: |
          brew install xcodegen libyaml
          xcodegen generate
          xcodebuild test -scheme AppTests -destination "platform=iOS Simulator,id=$SIMULATOR" \
            -resultBundlePath "$RUNNER_TEMP/plugin.xcresult" -skipPackagePluginValidation
      - uses: actions/upload-artifact@v7
        if: failure()
        with:
          name: results-xcode-${{ matrix.xcode }}
          path: ${{ runner.temp }}/*.xcresult
