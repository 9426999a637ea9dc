"""Running a command with mounts or a network of its own, on Linux."""

import shutil
import subprocess

import pytest


def isolated(kind, preparation):
    """What to put before the command. `kind` is an option of `unshare`, and `preparation` a shell command."""
    unshare = ["unshare", "--map-root-user", kind]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("needs Linux namespaces")
    return [*unshare, "sh", "-c", f'{preparation} && exec "$@"', "sh"]
