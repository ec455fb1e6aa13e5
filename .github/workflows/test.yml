name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    name: ${{ matrix.command }}
    runs-on: ubuntu-latest
    timeout-minutes: 90
    container:
      # Debian with git. The crash tests leave orphans for an init to reap.
      image: buildpack-deps:bookworm-scm
      options: --init --shm-size=1g
    strategy:
      fail-fast: false
      matrix:
        command:
          - scripts/lint
          - scripts/matrix 14
          - scripts/matrix 15
          - scripts/matrix 16
          - scripts/matrix 17
          - scripts/matrix 18
          - scripts/matrix 19
          - scripts/test-frameworks
          - scripts/test-assertions
          - scripts/test-arm64
    steps:
      - uses: actions/checkout@v4
        with:
          # The upgrade tests build released versions from the history.
          fetch-depth: 0
          # git distrusts the workspace itself, which belongs to a user outside the container.
          path: idgen
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - run: ${{ matrix.command }}
        working-directory: idgen
