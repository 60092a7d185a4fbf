name: test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      # On Windows, shaderc is built from source with the runner's CMake, Ninja and Python.
      - if: runner.os != 'Windows'
        run: scripts/setup
      - run: cargo test --locked
      - if: runner.os == 'Linux'
        run: scripts/test
