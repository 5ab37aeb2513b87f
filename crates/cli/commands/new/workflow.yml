name: Test the eater

on: [push, pull_request]

permissions:
  contents: read

env:
  # The Linux wheel of eaters, which brings Soar: its address, or its file in this repository.
  EATERS_WHEEL: "@WHEEL@"
  # Used only if EATERS_WHEEL is empty, for a version that has no wheel: what Cargo builds instead.
  EATERS_SOURCE: @SOURCE@

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7

      - name: Install eaters and Soar
        if: env.EATERS_WHEEL != ''
        run: pipx install "$EATERS_WHEEL"

      - name: Build eaters
        if: env.EATERS_WHEEL == ''
        run: xargs cargo install --locked <<< "$EATERS_SOURCE"

      - name: Test
        run: |
          eaters test scenario.toml --agent eater.soar --junit junit.xml
          eaters check eater.soar

      - name: Keep the report and the replays of failures
        if: always()
        uses: actions/upload-artifact@v7
        with:
          name: results
          path: |
            junit.xml
            eaters-failures
