#!/usr/bin/env bash
# The browser tests use the system's Chromium, Firefox and WebKit. Installs them if it may, and else names what is missing.
set -euo pipefail
cd "$(dirname "$0")/.."

missing=$(node --input-type=module -e 'import { missingPackages } from "./tests/browser/browsers.js"; console.log(missingPackages().join(" "))')
[ -n "$missing" ] || exit 0
as_root=$([ "$(id -u)" = 0 ] || echo "sudo --non-interactive")
if command -v apt-get >/dev/null && $as_root true 2>/dev/null && { [ -z "$as_root" ] || [ -n "${CI:-}" ]; }; then
  $as_root apt-get update -qq
  # shellcheck disable=SC2086 # One word for each package.
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes $missing
else
  echo "etcdscope: install $missing (Debian: sudo apt-get install $missing), or set CHROMIUM and FIREFOX to their paths" >&2
  exit 1
fi
