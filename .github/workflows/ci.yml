name: ci

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: test
    runs-on: ubuntu-24.04
    # A package needs the C library that built it, or a later one.
    container: golang:1.26-bookworm
    timeout-minutes: 60
    permissions:
      contents: write
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends cmake g++-mingw-w64-x86-64-posix gh zip
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: git config --global --add safe.directory "$PWD" && ./release.sh
      - run: gh release create "$GITHUB_REF_NAME" dist/hearth-* dist/SHA256SUMS --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
