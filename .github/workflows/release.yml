# docs/development.md, under Releasing, lists the variables and the secret that this needs.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/test.yml

  package:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/package dist
      - name: Allow user namespaces, which the tests' pods run in
        run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - name: Test the binary that was packed
        run: scripts/test --commands --e2e
        env:
          QUEUEGATE_BIN: build-release/queuegate
      - uses: actions/upload-artifact@v4
        with:
          name: packages-${{ matrix.runner }}
          path: |
            dist/*.tar.gz
            dist/*.tar
            dist/*.cdx.json
          if-no-files-found: error

  publish:
    needs: [test, package]
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          pattern: packages-*
          merge-multiple: true
          path: dist
      - run: scripts/release --publish "$GITHUB_REF_NAME" "$IMAGE" "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        env:
          IMAGE: ${{ vars.IMAGE_REPOSITORY }}
          REGISTRY_USER: ${{ vars.REGISTRY_USER }}
          REGISTRY_PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
          GH_TOKEN: ${{ github.token }}
