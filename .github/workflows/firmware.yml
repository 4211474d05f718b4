# Builds the ready configurations and, from main, publishes the page that flashes them.
# The repository's Pages source must be set to GitHub Actions.
name: Firmware

on:
  push:
    branches: [main]
    paths: [components/**, firmware/**, .github/workflows/firmware.yml]
  pull_request:
    paths: [components/**, firmware/**, .github/workflows/firmware.yml]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: firmware-${{ github.ref }}

jobs:
  version:
    runs-on: ubuntu-latest
    outputs:
      version: ${{ steps.date.outputs.version }}
    steps:
      - id: date
        run: echo "version=$(date -u +%Y.%-m.%-d).$GITHUB_RUN_NUMBER" >>"$GITHUB_OUTPUT"

  build:
    needs: version
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        chip: [esp32, esp32-s2, esp32-s3, esp32-c3, esp32-c5, esp32-c6]
        # Improv answers on one port only, so the page picks the build that suits the board's USB socket.
        port: [cdc, uart]
        exclude:
          - { chip: esp32, port: cdc }
    env:
      CHIP: ${{ matrix.chip }}
      PORT: ${{ matrix.port }}
      VERSION: ${{ needs.version.outputs.version }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: pip install -r firmware/requirements.txt
      - name: Compile
        run: |
          site="https://${GITHUB_REPOSITORY_OWNER,,}.github.io/${GITHUB_REPOSITORY#*/}"
          esphome -s version "$VERSION" -s site "$site" -s port "$PORT" compile "firmware/$CHIP.yaml"
          mkdir built
          cp firmware/.esphome/build/csi-receiver/build/firmware.{factory,ota}.bin built
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.chip }}-${{ matrix.port }}
          path: built

  publish:
    if: github.ref == 'refs/heads/main'
    needs: [version, build]
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    env:
      VERSION: ${{ needs.version.outputs.version }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          pattern: esp32*
          path: site
      - name: Assemble the page
        run: |
          python3 firmware/assemble.py site "$VERSION"
          tar -xzf "$(npm pack --silent esp-web-tools@10.4.0)"
          mv package/dist/web site/esp-web-tools
          mv package/LICENSE site/esp-web-tools
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - id: deployment
        uses: actions/deploy-pages@v5
