# A tag such as v0.1.0 publishes wheels, archives and the manual on the repository's release page.
# Started by hand, this only builds and tries them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  # The version that ci.yml tests.
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          # By MinGW, since that is the build which ci.yml and .ci/windows test.
          - { os: ubuntu-24.04, target: x86_64-pc-windows-gnu }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: grep -x "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --no-self-update --target "$TARGET"

      - if: contains(matrix.target, 'linux')
        uses: mamba-org/setup-micromamba@v3
      - name: Build for Linux
        if: contains(matrix.target, 'linux')
        run: .ci/wheel
      - name: Install MinGW
        if: contains(matrix.target, 'windows')
        run: sudo apt-get update && sudo apt-get install -y g++-mingw-w64-x86-64-win32
      - name: Build for Windows or macOS
        if: ${{ !contains(matrix.target, 'linux') }}
        run: pipx run maturin==1.17.0 build --locked --target "$TARGET" --out target/wheels

      - name: Put the wheel's program in an archive
        run: |
          mkdir "eaters-$TARGET" dist
          cp target/wheels/*.whl dist
          unzip -j dist/*.whl '*.data/scripts/*' -d "eaters-$TARGET"
          cp -r README.md CHANGELOG.md LICENSE docs examples "eaters-$TARGET"
          if [[ $TARGET == *windows* ]]; then
            zip -r "dist/eaters-$TARGET.zip" "eaters-$TARGET"
          else
            tar -czf "dist/eaters-$TARGET.tar.gz" "eaters-$TARGET"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: dist-${{ matrix.target }}
          path: dist

  manual:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
      - run: |
          .ci/book "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/blob/$GITHUB_SHA"
          mv target/book eaters-manual
          zip -r eaters-manual.zip eaters-manual
      - uses: actions/upload-artifact@v7
        with:
          name: dist-manual
          path: eaters-manual.zip
      - uses: actions/upload-pages-artifact@v5
        with:
          path: eaters-manual

  smoke-test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu, program: bin/eaters }
          - { os: windows-2025, target: x86_64-pc-windows-gnu, program: Scripts/eaters.exe }
          - { os: macos-15, target: aarch64-apple-darwin, program: bin/eaters }
          - { os: macos-15-intel, target: x86_64-apple-darwin, program: bin/eaters }
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      PROGRAM: ${{ matrix.program }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v8
        with:
          name: dist-${{ matrix.target }}
          path: dist
      - name: The wheel, with the Soar that it depends on
        run: |
          python -m venv venv
          python -m pip --python venv install dist/*.whl
          EATERS_OFFLINE=1 bash .ci/smoke "venv/$PROGRAM"
      - name: The archive, which downloads Soar
        run: |
          if [[ $TARGET == *windows* ]]; then 7z x dist/*.zip; else tar -xf dist/*.tar.gz; fi
          bash .ci/smoke "eaters-$TARGET/${PROGRAM#*/}"

  publish:
    if: github.ref_type == 'tag'
    needs: [test, manual, smoke-test]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}

  # Only once the repository has Pages turned on: see CONTRIBUTING.md.
  pages:
    if: vars.PUBLISH_TO_PAGES == 'true'
    needs: publish
    runs-on: ubuntu-24.04
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    permissions:
      pages: write
      id-token: write
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5

  # Only once the project holds its name on PyPI, with this workflow as its trusted publisher.
  pypi:
    if: vars.PUBLISH_TO_PYPI == 'true'
    needs: publish
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: dist-*
          path: dist
          merge-multiple: true
      - run: rm dist/*.zip dist/*.tar.gz
      - uses: pypa/gh-action-pypi-publish@release/v1
