# Plans the manifests in deploy/ on a pull request, applies them on main, and looks for drift each night.
# Needs the secret KUBECONFIG_DATA, and the variables SETTLE_ARCHIVE_URL and SETTLE_ARCHIVE_SHA256 of a release.
name: settle

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

jobs:
  settle:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "25"}

      - name: Unpack settle and log in
        env:
          URL: ${{ vars.SETTLE_ARCHIVE_URL }}
          SHA256: ${{ vars.SETTLE_ARCHIVE_SHA256 }}
          KUBECONFIG_DATA: ${{ secrets.KUBECONFIG_DATA }}
        working-directory: ${{ runner.temp }}
        run: |
          curl -fsSL -o settle.tar.gz "$URL"
          echo "$SHA256  settle.tar.gz" | sha256sum --check
          mkdir settle
          tar -xzf settle.tar.gz -C settle --strip-components 1
          echo "$PWD/settle/bin" >>"$GITHUB_PATH"
          (umask 077 && printenv KUBECONFIG_DATA >kubeconfig)
          echo "KUBECONFIG=$PWD/kubeconfig" >>"$GITHUB_ENV"

      - name: Plan
        if: github.event_name == 'pull_request'
        run: settle plan -f deploy

      - name: Look for drift
        if: github.event_name == 'schedule'
        run: settle plan -f deploy --exit-code

      - name: Apply
        if: github.event_name == 'push'
        run: settle apply -f deploy --yes --timeout 30m --junit settle.xml --summary "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v4
        if: always() && github.event_name == 'push'
        with: {name: settle-report, path: settle.xml}
