#!/bin/sh
# usage: upload-to-central.sh PORTAL_URL BUNDLE
# Uploads the bundle of `cargo xtask bundle`, and waits until the Portal has accepted or refused it.
# https://central.sonatype.org/publish/publish-portal-api/
set -eu

api=$1/api/v1/publisher
bundle=$2
token=$(printf '%s:%s' "$MAVEN_CENTRAL_USERNAME" "$MAVEN_CENTRAL_PASSWORD" | base64 | tr -d '\n')

# The header goes through a pipe, so that the token is on no command line.
post() {
  echo "Authorization: Bearer $token" | curl --silent --show-error --fail-with-body --request POST --header @- "$@"
}

if ! deployment=$(post --form "bundle=@$bundle" "$api/upload?publishingType=AUTOMATIC"); then
  echo "The upload failed: $deployment" >&2
  exit 1
fi
echo "Uploaded as deployment $deployment"

for _ in $(seq 180); do
  # The deployment goes on whether or not one question about it fails.
  if status=$(post "$api/status?id=$deployment"); then
    state=$(printf '%s' "$status" | jq --raw-output .deploymentState)
    echo "$state"
    case $state in
      PUBLISHING | PUBLISHED) exit 0 ;;
      FAILED)
        printf '%s' "$status" | jq .errors >&2
        exit 1
        ;;
    esac
  fi
  sleep 10
done
echo "Deployment $deployment is not accepted after 30 minutes; look it up at $1" >&2
exit 1
