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
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Go names the release by its tag
          persist-credentials: false # .git goes into the build
      - run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
        env:
          TOKEN: ${{ github.token }}
      - run: docker buildx create --use
      - name: Publish both images
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          static=(--tag "$image:$GITHUB_REF_NAME")
          cuda=(--tag "$image:$GITHUB_REF_NAME-cuda")
          if [[ $GITHUB_REF_NAME != *-* ]]; then # not a pre-release
            static+=(--tag "$image:latest")
            cuda+=(--tag "$image:cuda")
          fi
          docker buildx build --push --target static --platform linux/amd64,linux/arm64 "${static[@]}" .
          docker buildx build --push --target cuda --platform linux/amd64 "${cuda[@]}" .
