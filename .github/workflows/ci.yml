name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: scripts/test --long

  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: scripts/check

  release:
    if: github.ref_type == 'tag'
    needs: [test, check]
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
      - run: go run ./internal/release "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --draft --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}

  images:
    needs: release
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Go names the release by its tag
          persist-credentials: false # .git goes into the build
      - run: docker buildx create --use
      - name: Add the images to the release
        run: |
          image() {
            local file=$RUNNER_TEMP/image-$4-$GITHUB_REF_NAME.tar
            docker buildx build --target "$1" --platform "$2" --tag "$3" --output "type=docker,dest=$file" .
            gh release upload "$GITHUB_REF_NAME" "$file"
          }
          image static linux/amd64 nqueens:latest amd64
          image static linux/arm64 nqueens:latest arm64
          image cuda linux/amd64 nqueens:cuda cuda
        env:
          GH_TOKEN: ${{ github.token }}
