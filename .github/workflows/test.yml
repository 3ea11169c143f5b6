name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      # The format check expects the line endings that are committed.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
        # The upgrade tests build the last release.
        with: { fetch-depth: 0 }
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      # Codex's sandbox needs user namespaces, which Ubuntu restricts.
      - run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
        if: runner.os == 'Linux'
      # Desktop VS Code needs a display.
      - run: xvfb-run --auto-servernum --server-args="-screen 0 1600x1000x24" npm test
        if: runner.os == 'Linux'
      - run: npm test
        if: runner.os == 'macOS'
      # The other suites write their proofs for a POSIX shell. The install check below runs a whole workflow.
      - run: npm test -- test/workflow test/formats test/webview test/example
        if: runner.os == 'Windows'
      - run: npm run check:install
