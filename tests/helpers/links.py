from contextlib import suppress

import pytest


def link(path, target):
    """Windows lets few users make a symbolic link, and Wine only says that it has."""
    with suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip("cannot make symbolic links")
