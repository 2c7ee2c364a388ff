#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the image.
set -euo pipefail
cd "${AUTOGRADER_ROOT:-/autograder}"
umask 022

export DEBIAN_FRONTEND=noninteractive
apt-get update
apt-get install --yes --no-install-recommends python3 python3-venv libseccomp2

python3 -m venv venv
venv/bin/python -m pip install --quiet --requirement source/requirements.txt
