# Pushing a tag such as v0.1.0 makes a release: the image first, then the archive and the native binaries, which have
# that image's digest as their default agent image. Needs the variable IMAGE_REPOSITORY, and the secrets
# REGISTRY_USERNAME and REGISTRY_PASSWORD.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  MAVEN_ARGS: --batch-mode --no-transfer-progress
  AGENT_IMAGE_FILE: src/main/resources/dev/settle/reconcile/engine/agent-image

jobs:
  image:
    runs-on: ubuntu-24.04
    outputs:
      reference: ${{ steps.push.outputs.reference }}
    env:
      REPOSITORY: ${{ vars.IMAGE_REPOSITORY }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      - name: Check that the tag is the version in pom.xml
        run: grep -qxF "  <version>${GITHUB_REF_NAME#v}</version>" pom.xml
      - run: mvn verify
      - name: Log in to the registry
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME }}
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD }}
        run: printenv PASSWORD | docker login --username "$USERNAME" --password-stdin "${REPOSITORY%%/*}"
      - name: Push the image
        id: push
        run: |
          mvn -Pimage -DskipTests "-Dimage=$REPOSITORY:${GITHUB_REF_NAME#v}"
          echo "reference=$REPOSITORY@$(cat target/jib-image.digest)" >>"$GITHUB_OUTPUT"

  archive:
    needs: image
    runs-on: ubuntu-24.04
    env:
      IMAGE: ${{ needs.image.outputs.reference }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-java@v4
        with: {distribution: temurin, java-version: "17", cache: maven}
      - name: Build the archive and its krew manifest
        run: |
          mkdir -p "${AGENT_IMAGE_FILE%/*}" dist
          echo "$IMAGE" >"$AGENT_IMAGE_FILE"
          mvn -DskipTests package
          archive=settle-${GITHUB_REF_NAME#v}.tar.gz
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          cp "target/$archive" install.sh dist/
          src/dist/krew-manifest.sh "target/$archive" "$home/releases/download/$GITHUB_REF_NAME/$archive" "$home" >dist/settle.yaml
      - uses: actions/upload-artifact@v4
        with: {name: archive, path: dist}

  native:
    needs: image
    strategy:
      fail-fast: false
      matrix:
        include:
          - {runner: ubuntu-24.04, platform: linux-amd64}
          - {runner: ubuntu-24.04-arm, platform: linux-arm64}
          - {runner: macos-15, platform: darwin-arm64}
    runs-on: ${{ matrix.runner }}
    # The archive is the supported build, so a native one that fails does not hold up the release.
    continue-on-error: true
    env:
      IMAGE: ${{ needs.image.outputs.reference }}
      PLATFORM: ${{ matrix.platform }}
    steps:
      - uses: actions/checkout@v4
      - uses: graalvm/setup-graalvm@v1
        with: {distribution: graalvm-community, java-version: "25", cache: maven}
      - name: Build the binary, and try it in the sandbox
        run: |
          mkdir -p "${AGENT_IMAGE_FILE%/*}" dist
          echo "$IMAGE" >"$AGENT_IMAGE_FILE"
          mvn -Pnative -DskipTests package
          target/settle plan --sandbox -f examples/shim
          tar -czf "dist/settle-${GITHUB_REF_NAME#v}-$PLATFORM.tar.gz" LICENSE -C target settle
      - uses: actions/upload-artifact@v4
        with: {name: "native-${{ matrix.platform }}", path: dist}

  publish:
    needs: [image, archive, native]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with: {path: dist, merge-multiple: true}
      - name: Publish the release
        working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
          IMAGE: ${{ needs.image.outputs.reference }}
        run: |
          sha256sum -- *.tar.gz install.sh >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes \
            --notes "Agent image: \`$IMAGE\`" -- *
