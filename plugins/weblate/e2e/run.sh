#!/bin/sh
# Sets up Weblate on PostgreSQL (Debian) and tests the plugin in it. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/../../.."

version=2026.10.1
packages="postgresql chromium git gettext build-essential pkg-config libpq-dev libssl-dev libacl1-dev
    liblz4-dev libzstd-dev libxxhash-dev libcairo2 libpangocairo-1.0-0"
export WEBLATE_E2E="${WEBLATE_E2E:-${XDG_CACHE_HOME:-$HOME/.cache}/qetriage-weblate-$version}"

if ! dpkg -s $packages >/dev/null 2>&1; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update
    $sudo apt-get install -y --no-install-recommends $packages
fi
[ -d "$WEBLATE_E2E/env" ] || "${WEBLATE_PYTHON:-python3.12}" -m venv "$WEBLATE_E2E/env"
"$WEBLATE_E2E/env/bin/pip" install --quiet "weblate[postgres]==$version" ./plugins/weblate

exec python -m pytest plugins/weblate/e2e "$@"
