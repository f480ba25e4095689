# Tests on every system, tries the packed plugins where there is no Rust, and makes a release of a tag v*.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: "17", cache: maven }
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      # A browser and a driver of one version. `cargo xtask test` installs lcov with the system's package manager.
      - id: chrome
        if: runner.os != 'Linux'
        uses: browser-actions/setup-chrome@v2
        with: { install-chromedriver: true }
      - if: runner.os == 'Linux'
        run: .ci/run
      - if: runner.os != 'Linux'
        run: cargo xtask test
        env:
          FIRSTHAND_CHROMIUM: ${{ steps.chrome.outputs.chrome-path }}
          FIRSTHAND_CHROMEDRIVER: ${{ steps.chrome.outputs.chromedriver-path }}

  dist:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: "17", cache: maven }
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: cargo xtask dist
      - name: Pack
        run: |
          mkdir assets
          tar -C target/dist -czf assets/firsthand-repository.tar.gz repository
          cd target/dist/natives
          for platform in */; do
            zip -j "$GITHUB_WORKSPACE/assets/firsthand-${platform%/}.zip" "$platform"* LICENSES.txt
          done
          cd "$GITHUB_WORKSPACE/assets"
          sha256sum firsthand-* > SHA256SUMS
      - uses: actions/upload-artifact@v4
        with: { name: assets, path: assets, if-no-files-found: error }

  try:
    needs: dist
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: assets }
      - uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: "17" }
      - uses: gradle/actions/setup-gradle@v4
        with: { gradle-version: "8.11.1" }
      - run: tar -xzf firsthand-repository.tar.gz
      - run: sh .github/try-repository.sh repository maven gradle
      - if: matrix.os == 'ubuntu-24.04'
        name: On Alpine
        run: docker run --rm -v "$PWD:/checkout" -w /checkout maven:3.9-eclipse-temurin-17-alpine sh .github/try-repository.sh repository maven

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [test, try]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: { name: assets }
      - name: The tag must name the version that was built
        run: tar -tzf firsthand-repository.tar.gz "repository/dev/firsthand/firsthand-maven-plugin/${GITHUB_REF_NAME#v}/"
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes firsthand-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
