# Builds the playground, and publishes it to GitHub Pages. The repository's Pages source must be "GitHub Actions".
name: playground

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: rustup update stable && rustup target add wasm32-unknown-unknown
      - run: sudo apt-get update && sudo apt-get install --yes clang llvm
      - run: npm run build --prefix editors/playground
      - uses: actions/upload-pages-artifact@v3
        with:
          path: editors/playground/dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
