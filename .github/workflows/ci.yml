name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

env:
  THOROUGH: "1"

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      # As root, the tests can make a network namespace and mount a small disk.
      - run: sudo env "PATH=$PATH" bash .ci/run

  bundle:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      - run: npx -y deno@2.9.6 task test:windows
      - run: npx -y deno@2.9.6 task test

  compile:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      - run: npx -y deno@2.9.6 task compile
      - run: npx -y deno@2.9.6 task archive
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  binary:
    needs: compile
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc.exe }
          - { os: windows-11-arm, target: aarch64-pc-windows-msvc.exe }
    runs-on: ${{ matrix.os }}
    env:
      SPECWEAVE_PROGRAM: ${{ github.workspace }}/dist/specweave-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v6
        with: { node-version: 26 }
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: chmod +x "$SPECWEAVE_PROGRAM"
      # Both tasks test SPECWEAVE_PROGRAM. A binary has no launcher to narrow its permissions, so
      # here every save goes through the sandbox's thread.
      - run: npx -y deno@2.9.6 task test:windows
      - run: npx -y deno@2.9.6 task test
      # The installer would fall back to the bundle, and still succeed.
      - name: The installer compiles a binary that passes its proof
        run: npx -y deno@2.9.6 run -A install.ts --no-hooks | tee install.log && grep -q "as a binary" install.log

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [linux, bundle, binary]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
