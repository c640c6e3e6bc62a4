name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        # The oldest Python that is supported, and that of the conda and Binder set-ups.
        python: ${{ fromJSON(github.event_name == 'schedule' && '["3.12", "3.13"]' || '["3.11", "3.12"]') }}
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v10.1.0 # it has no tag for a major version
        with:
          python-version: ${{ matrix.python }}
      - name: Move to the newest dependencies
        if: github.event_name == 'schedule'
        run: uv lock --upgrade
      - run: .ci/run

  site:
    if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
      - uses: astral-sh/setup-uv@v10.1.0
        with:
          python-version: "3.11"
      - run: uv run --locked --group site python scripts/build_site.py --full
      - run: uv run --locked --all-extras pytest -m slow tests/browser/test_site.py tests/browser/test_slides.py
        env:
          PCKV_EVERY_PAGE: "1"
      - uses: actions/upload-pages-artifact@v5
        with:
          path: build/site

  publish:
    needs: [test, site]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
