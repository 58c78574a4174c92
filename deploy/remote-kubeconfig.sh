#!/bin/sh
# Prints a kubeconfig for the account that remote-cluster.yaml made. It holds none of your own credentials.
set -eu
context=${1:?Usage: remote-kubeconfig.sh CONTEXT [NAMESPACE [SECRET]]}
namespace=${2:-refloat}
secret=${3:-refloat-remote-token}

cluster=$(kubectl --context "$context" config view --minify --flatten --output 'jsonpath={.clusters[0].cluster}')
token=$(kubectl --context "$context" --namespace "$namespace" get secret "$secret" \
  --output 'go-template={{with .data}}{{.token | base64decode}}{{end}}')
if [ -z "$token" ]; then
  echo "The Secret $secret has no token yet. Try again in a moment." >&2
  exit 1
fi

cat <<EOF
apiVersion: v1
kind: Config
current-context: remote
contexts: [{ name: remote, context: { cluster: remote, user: refloat } }]
clusters: [{ name: remote, cluster: $cluster }]
users: [{ name: refloat, user: { token: "$token" } }]
EOF
