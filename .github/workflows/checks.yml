name: Checks

# `pull_request` runs an outside fork's code with a read-only token and no secrets.
on:
  pull_request:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: checks-${{ github.ref }}
  cancel-in-progress: true

jobs:
  site:
    if: github.event_name != 'push'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
          cache: pip
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: actions/cache@v5
        with:
          path: ~/.cache/lecture5
          key: lecture5-${{ hashFiles('requirements.txt') }}
      - run: pip install -r requirements.txt
      - run: echo "::add-matcher::.github/problem-matcher.json"
      - name: Point out pairs that changed in one language only
        if: github.event_name == 'pull_request'
        run: lecture5 pairs --since "$BASE"
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
      - run: lecture5 build --strict
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: _build/html
          retention-days: 14

  test:
    # The tests know this book, and a teacher's fork may have made it another.
    if: github.event_name != 'push' || !github.event.repository.fork
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
          cache: pip
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: python scripts/make.py test
      - if: runner.os == 'Linux'
        run: python scripts/make.py test-engines

  dependencies:
    if: github.event_name != 'push' || !github.event.repository.fork
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: pip install uv
      - name: Check that every platform installs from wheels alone
        run: python scripts/platforms.py
      - name: Install the lowest versions that pyproject.toml allows
        run: |
          uv venv
          uv pip compile pyproject.toml --resolution lowest-direct --only-binary :all: -o "$RUNNER_TEMP/lowest.txt"
          uv pip install -e . --group dev -c "$RUNNER_TEMP/lowest.txt"
      - run: .venv/bin/python scripts/chromium.py
      - run: .venv/bin/pytest -n auto --dist loadfile

  workflows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: docker://rhysd/actionlint:1.7.12
