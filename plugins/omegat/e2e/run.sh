#!/bin/sh
# Sets up Debian's OmegaT on a virtual screen and tests the plugin in it. Arguments go to pytest.
set -eu
cd "$(dirname "$0")/../../.."

packages="omegat default-jdk-headless default-jre xvfb xauth xdotool openbox imagemagick fonts-dejavu-core"
if ! dpkg -s $packages >/dev/null 2>&1; then
    sudo=$([ "$(id -u)" = 0 ] || echo sudo)
    $sudo apt-get update
    $sudo apt-get install -y --no-install-recommends $packages
fi

exec xvfb-run --auto-servernum --server-args="-screen 0 1000x480x24" python -m pytest plugins/omegat/e2e "$@"
