"""What the libraries that we use may do on this machine, and what they need of it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from qetriage.errors import ModelError
from qetriage.system.paths import cache_folder


def switch_off_telemetry() -> None:
    """The libraries read these as they are imported; their own calls for it come too late."""
    os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


def confine_matplotlib() -> None:
    """Before its import. It would make folders of its own, and have fontconfig make one too."""
    os.environ.setdefault("MPLCONFIGDIR", str(cache_folder() / "matplotlib"))
    os.environ.setdefault("MPL_IGNORE_SYSTEM_FONTS", "1")


@contextmanager
def explaining_missing_runtime() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        if "DLL load failed" not in str(error):  # Python's own words, in every language of Windows
            raise
        raise ModelError(
            "Windows cannot load a library that qetriage needs; install the latest Microsoft Visual C++ "
            "Redistributable (https://aka.ms/vs/17/release/vc_redist.x64.exe) and run again"
        ) from error
