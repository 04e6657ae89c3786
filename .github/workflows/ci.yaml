name: CI
on:
  push:
    branches: [main]
  pull_request:
  workflow_call:
permissions:
  contents: read

jobs:
  local:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    strategy:
      matrix:
        node: ["20.19", "24"]
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests build the released commit.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - run: npm run test:faults
      - run: npx vitest run --project interop package page release
        env:
          CHROMIUM: /usr/bin/google-chrome

  kind:
    runs-on: ubuntu-latest
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests build the released commit.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: "24"
          cache: npm
      - uses: azure/setup-helm@v4
      - uses: helm/kind-action@v1
        with:
          install_only: true
      - run: npm ci
      - run: helm lint --strict charts/mapreduce-operator
      - run: npm run test:cluster
        env:
          CHROMIUM: /usr/bin/google-chrome
