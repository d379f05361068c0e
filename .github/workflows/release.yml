# Builds and tests the packages. For a tag such as v0.2.0, it also attaches them to a draft of the release.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  packages:
    strategy:
      matrix:
        architecture: [amd64, arm64]
    runs-on: ubuntu-latest
    # Its C library decides how old a system the wheel and the Debian package run on.
    container: debian:12
    steps:
      - uses: actions/checkout@v6
      - name: Match the tag with the version
        if: ${{ github.ref_type == 'tag' }}
        run: |
          grep -qxF "VERSION := ${GITHUB_REF_NAME#v}" Makefile
      - run: packaging/release ${{ matrix.architecture }}
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.architecture }}
          path: build/release
          if-no-files-found: error
  draft:
    if: ${{ github.ref_type == 'tag' }}
    needs: packages
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * >"$RUNNER_TEMP/SHA256SUMS"
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./* "$RUNNER_TEMP/SHA256SUMS"
