name: Test the eater

on: [push, pull_request]

permissions:
  contents: read

env:
  # What to give `cargo install`: one of
  #   eaters --version VERSION         from crates.io
  #   --git URL --rev COMMIT eaters    from a repository
  EATERS_SOURCE: @SOURCE@

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4

      # The first run builds eaters and downloads Soar. Later runs start from these two folders.
      - uses: actions/cache/restore@v4
        id: tools
        with:
          path: |
            ~/.local/eaters
            ~/.cache/eaters
          key: eaters-${{ runner.os }}-${{ hashFiles('.github/workflows/eaters.yml') }}

      - name: Install eaters and Soar
        if: steps.tools.outputs.cache-hit != 'true'
        run: |
          read -ra source <<< "$EATERS_SOURCE"
          cargo install --locked --root ~/.local/eaters "${source[@]}"
          ~/.local/eaters/bin/eaters soar install

      # Saved now, so that a failing test does not lose the build.
      - uses: actions/cache/save@v4
        if: steps.tools.outputs.cache-hit != 'true'
        with:
          path: |
            ~/.local/eaters
            ~/.cache/eaters
          key: ${{ steps.tools.outputs.cache-primary-key }}

      - name: Test
        run: |
          export PATH=~/.local/eaters/bin:$PATH
          eaters test scenario.toml --agent eater.soar --junit junit.xml
          eaters check eater.soar

      - name: Keep the report and the replays of failures
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: results
          path: |
            junit.xml
            eaters-failures
