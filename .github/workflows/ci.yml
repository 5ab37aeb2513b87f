name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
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
    steps:
      - uses: actions/checkout@v4
      - run: cargo test --workspace --locked

  lint:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: cargo fmt --all --check
      - run: cargo clippy --workspace --all-targets --locked -- -D warnings
      - run: cargo doc --workspace --no-deps
        env:
          RUSTDOCFLAGS: -D warnings
      - name: The oldest supported Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          cargo "+$version" check --workspace --locked
      - name: The page, and installing
        run: |
          cargo build --locked
          python3 -m venv target/python
          target/python/bin/pip install soar-sml
          EATERS_BIN=target/debug/eaters EATERS_PYTHON=target/python/bin/python bash .ci/page
          bash .ci/install

  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-latest, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add "$TARGET"
      - run: cargo install --locked --path . --target "$TARGET" --root staged --no-track
      - run: |
          mkdir "eaters-$TARGET" archives
          cp -r staged/bin/* README.md LICENSE docs examples "eaters-$TARGET"
          if [[ $TARGET == *windows* ]]; then
            7z a "archives/eaters-$TARGET.zip" "eaters-$TARGET"
          else
            tar -czf "archives/eaters-$TARGET.tar.gz" "eaters-$TARGET"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: eaters-${{ matrix.target }}
          path: archives

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, lint, archive]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: archives
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" archives/* --draft --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
