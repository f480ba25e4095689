# Tests on every system, tries the packed plugins where there is no Rust, and makes a release of a tag v*.
# A release also goes to Maven Central and the Gradle Plugin Portal, each once its secrets are set.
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

# The published plugins name these as their home and their developer.
env:
  FIRSTHAND_PROJECT_URL: ${{ github.server_url }}/${{ github.repository }}
  FIRSTHAND_PROJECT_OWNER: ${{ github.repository_owner }}

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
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
        # One test makes a mount namespace, which Ubuntu leaves to root.
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 && .ci/run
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
      - uses: gradle/actions/setup-gradle@v4
        with: { gradle-version: "8.11.1" }
      - run: cargo xtask dist
      # On every push, so that a tag is not the first to find a broken rule.
      - name: Check Maven Central's rules, with a throw-away key
        run: |
          GNUPGHOME=$(mktemp -d)
          export GNUPGHOME
          gpg --batch --passphrase '' --quick-generate-key throw-away default sign
          cargo xtask bundle
      - name: Check the Plugin Portal's rules
        run: gradle --no-daemon --project-dir gradle-plugin checkPortalRules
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

  maven-central:
    needs: release
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    env:
      HAS_SECRETS: ${{ secrets.MAVEN_CENTRAL_USERNAME != '' && secrets.MAVEN_CENTRAL_PASSWORD != '' && secrets.MAVEN_GPG_KEY != '' }}
    steps:
      - if: env.HAS_SECRETS != 'true'
        run: echo "::notice::Not published to Maven Central. Set the secrets MAVEN_CENTRAL_USERNAME, MAVEN_CENTRAL_PASSWORD and MAVEN_GPG_KEY, and MAVEN_GPG_PASSPHRASE if the key has one."
      - if: env.HAS_SECRETS == 'true'
        uses: actions/checkout@v4
      - if: env.HAS_SECRETS == 'true'
        uses: actions/download-artifact@v4
        with: { name: assets, path: assets }
      # Compiles in a step of its own, so that no dependency's build script runs beside the secrets.
      - if: env.HAS_SECRETS == 'true'
        name: Unpack the plugin that was tried
        run: |
          cargo build --locked --package xtask
          mkdir target/dist
          tar -C target/dist -xzf assets/firsthand-repository.tar.gz
      - if: env.HAS_SECRETS == 'true'
        name: Sign and check the bundle
        run: |
          printenv MAVEN_GPG_KEY | gpg --batch --import
          target/debug/xtask bundle
        env:
          MAVEN_GPG_KEY: ${{ secrets.MAVEN_GPG_KEY }}
          MAVEN_GPG_PASSPHRASE: ${{ secrets.MAVEN_GPG_PASSPHRASE }}
      - if: env.HAS_SECRETS == 'true'
        name: Publish
        run: sh .github/upload-to-central.sh https://central.sonatype.com target/dist/central-bundle.zip
        env:
          MAVEN_CENTRAL_USERNAME: ${{ secrets.MAVEN_CENTRAL_USERNAME }}
          MAVEN_CENTRAL_PASSWORD: ${{ secrets.MAVEN_CENTRAL_PASSWORD }}

  plugin-portal:
    needs: release
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    env:
      HAS_SECRETS: ${{ secrets.GRADLE_PUBLISH_KEY != '' && secrets.GRADLE_PUBLISH_SECRET != '' }}
    steps:
      - if: env.HAS_SECRETS != 'true'
        run: echo "::notice::Not published to the Gradle Plugin Portal. Set the secrets GRADLE_PUBLISH_KEY and GRADLE_PUBLISH_SECRET."
      - if: env.HAS_SECRETS == 'true'
        uses: actions/checkout@v4
      - if: env.HAS_SECRETS == 'true'
        uses: actions/download-artifact@v4
        with: { name: assets, path: assets }
      - if: env.HAS_SECRETS == 'true'
        uses: actions/setup-java@v4
        with: { distribution: temurin, java-version: "17" }
      - if: env.HAS_SECRETS == 'true'
        uses: gradle/actions/setup-gradle@v4
        with: { gradle-version: "8.11.1" }
      # The Portal takes a plugin only from Gradle, which therefore builds the jar again.
      - if: env.HAS_SECRETS == 'true'
        name: Unpack the native files that were tried
        run: |
          version=${GITHUB_REF_NAME#v}
          tar -C assets -xzf assets/firsthand-repository.tar.gz
          jar=assets/repository/dev/firsthand/firsthand-gradle-plugin/$version/firsthand-gradle-plugin-$version.jar
          unzip -q "$jar" 'dev/firsthand/natives/*' -d assets
          cargo xtask declarations
      - if: env.HAS_SECRETS == 'true'
        name: Publish
        run: >-
          gradle --no-daemon --project-dir gradle-plugin publishPlugins --exclude-task declarations
          -PpluginPortal "-PnativesDir=$GITHUB_WORKSPACE/assets/dev/firsthand/natives"
        env:
          GRADLE_PUBLISH_KEY: ${{ secrets.GRADLE_PUBLISH_KEY }}
          GRADLE_PUBLISH_SECRET: ${{ secrets.GRADLE_PUBLISH_SECRET }}
