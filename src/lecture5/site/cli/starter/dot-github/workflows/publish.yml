name: Publish

on:
  push:
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages-${{ github.ref }}

jobs:
  build:
    if: github.ref_name == github.event.repository.default_branch || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: read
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
      - id: pages
        uses: actions/configure-pages@v6
      - uses: actions/cache@v5
        with:
          path: ~/.cache/lecture5
          key: lecture5-${{ hashFiles('requirements.txt') }}
      - run: pip install -r requirements.txt
      # Not --strict: a warning never stops a course from being published.
      - run: lecture5 build --pdf
        env:
          LECTURE5_SITE_URL: ${{ steps.pages.outputs.base_url }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      id-token: write
      pages: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
