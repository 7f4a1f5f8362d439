# Builds the binary, the extension and the npm packages for each platform, and attaches them to a draft release.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { runner: ubuntu-22.04, platform: linux-x64, binary: loopdsl }
          - { runner: ubuntu-22.04-arm, platform: linux-arm64, binary: loopdsl }
          - { runner: macos-15-intel, platform: darwin-x64, binary: loopdsl }
          - { runner: macos-15, platform: darwin-arm64, binary: loopdsl }
          - { runner: windows-2022, platform: win32-x64, binary: loopdsl.exe }
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    env:
      PLATFORM: ${{ matrix.platform }}
      BINARY: ${{ matrix.binary }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: rustup update stable
      - run: cargo build --release --locked
      - run: '"target/release/$BINARY" check examples'
      - name: Pack the binary and the extension
        run: |
          mkdir out
          tar -czf "out/loopdsl-$PLATFORM.tar.gz" LICENSE -C target/release "$BINARY"
          npm ci --prefix editors/vscode
          npm run package --prefix editors/vscode -- --target "$PLATFORM" --binary "target/release/$BINARY" --out "out/loopdsl-$PLATFORM.vsix"
      - name: Pack the npm packages
        run: |
          npm run package --prefix packaging/npm -- --target "$PLATFORM" --binary "target/release/$BINARY" --out out
          # Every platform writes the package `loopdsl`, and the release takes one.
          if [ "$PLATFORM" != linux-x64 ]; then rm out/loopdsl-[0-9]*.tgz; fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.platform }}
          path: out

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: out
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" out/*
        env:
          GH_TOKEN: ${{ github.token }}
