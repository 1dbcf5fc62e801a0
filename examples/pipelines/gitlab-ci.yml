# Plans the manifests in deploy/ on a merge request, applies them on the default branch, and looks for drift on a
# schedule. Needs KUBECONFIG as a file variable, and SETTLE_ARCHIVE_URL and SETTLE_ARCHIVE_SHA256 of a release.
.settle:
  image: eclipse-temurin:25-jre-alpine
  before_script:
    - wget -q -O /tmp/settle.tar.gz "$SETTLE_ARCHIVE_URL"
    - echo "$SETTLE_ARCHIVE_SHA256  /tmp/settle.tar.gz" | sha256sum -c
    - mkdir /tmp/settle
    - tar -xzf /tmp/settle.tar.gz -C /tmp/settle --strip-components 1
    - export PATH="/tmp/settle/bin:$PATH"

plan:
  extends: .settle
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - settle plan -f deploy

drift:
  extends: .settle
  rules:
    - if: $CI_PIPELINE_SOURCE == "schedule"
  script:
    - settle plan -f deploy --exit-code

apply:
  extends: .settle
  rules:
    - if: $CI_PIPELINE_SOURCE == "push" && $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - settle apply -f deploy --yes --timeout 30m --junit settle.xml --summary settle.md
  artifacts:
    when: always
    paths: [settle.md]
    reports:
      junit: settle.xml
