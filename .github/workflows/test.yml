# Checked with actionlint only. It has not yet run on GitHub.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  suite:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
        python: ["3.11", "3.13", "3.14"]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
          cache: pip
      - name: Tests, lessons, lint and types
        if: runner.os == 'Linux'
        run: |
          # Ubuntu's AppArmor would otherwise refuse the grader its sandbox.
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          .ci/run
      - name: Tests and lessons
        if: runner.os != 'Linux'
        run: python run.py test

  student:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    defaults:
      run:
        working-directory: Мої документи/курс
    steps:
      - uses: actions/checkout@v5
        with:
          path: Мої документи/курс
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11" # the one that misreads such a folder's name on Windows
      - run: python run.py start --no-launch
      - run: python run.py new diophantine --variant 3 --solved -o lab.ipynb
      - run: python run.py check lab.ipynb
