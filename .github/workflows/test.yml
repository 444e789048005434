name: test
on: [push, pull_request]
permissions:
  contents: read
jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    strategy:
      fail-fast: false
      matrix:
        postgres: [15, 16, 17, 18]
    container: postgres:${{ matrix.postgres }}-bookworm
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the upgrade test builds the last release
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/test
        env:
          COPT: -Werror
      - if: matrix.postgres == 15
        run: scripts/lint
