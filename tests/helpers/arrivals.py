"""The ways in which files really arrive. Each takes the content, its destination and a scratch folder."""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

PAUSE = 0.05
LONG_AGO = (1_000_000_000, 1_000_000_000)

# The methods that edit a file first put down a draft, which is the content with this in place of that.
DRAFT, FINAL = b'original="tbd."', b'original="news"'


def _prepared(data: bytes, path: Path, scratch: Path) -> Path:
    source = scratch / path.name
    source.write_bytes(data)
    os.utime(source, LONG_AGO)
    return source


def _thirds(data: bytes) -> list[bytes]:
    size = len(data) // 3 + 1
    return [data[start : start + size] for start in range(0, len(data), size)]


def _draft(data: bytes, path: Path) -> None:
    path.write_bytes(data.replace(FINAL, DRAFT))
    time.sleep(PAUSE)


def copy(data: bytes, path: Path, scratch: Path) -> None:
    shutil.copy2(_prepared(data, path, scratch), path)


def slow_write(data: bytes, path: Path, scratch: Path) -> None:
    with path.open("wb", buffering=0) as file:
        for part in _thirds(data):
            time.sleep(PAUSE)
            file.write(part)


def reopened_for_each_part(data: bytes, path: Path, scratch: Path) -> None:
    for part in _thirds(data):
        time.sleep(PAUSE)
        with path.open("ab") as file:
            file.write(part)


def move(data: bytes, path: Path, scratch: Path) -> None:
    _prepared(data, path, scratch).rename(path)


def hard_link(data: bytes, path: Path, scratch: Path) -> None:
    path.hardlink_to(_prepared(data, path, scratch))


def move_over(data: bytes, path: Path, scratch: Path) -> None:
    _draft(data, path)
    _prepared(data, path, scratch).replace(path)


def same_size_and_time(data: bytes, path: Path, scratch: Path) -> None:
    _draft(data, path)
    before = path.stat()
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def tree_moved_in(data: bytes, path: Path, scratch: Path) -> None:
    """The destination's folder must not exist yet."""
    tree = scratch / path.parent.name
    tree.mkdir()
    _prepared(data, path, tree)
    tree.rename(path.parent)


def rsync(data: bytes, path: Path, scratch: Path) -> None:
    subprocess.run(["rsync", "-a", _prepared(data, path, scratch), path], check=True)


def vim(data: bytes, path: Path, scratch: Path) -> None:
    _draft(data, path)
    edit = f"%s/{DRAFT.decode()}/{FINAL.decode()}/"
    subprocess.run(["vim", "-Nes", "-u", "NONE", "-i", "NONE", "-c", edit, "-c", "wq", path], check=True)


def sed(data: bytes, path: Path, scratch: Path) -> None:
    _draft(data, path)
    subprocess.run(["sed", "-i", f"s/{DRAFT.decode()}/{FINAL.decode()}/", path], check=True)


Arrival = Callable[[bytes, Path, Path], None]
WITHOUT_TOOLS: list[Arrival] = [
    copy,
    slow_write,
    reopened_for_each_part,
    move,
    hard_link,
    move_over,
    same_size_and_time,
    tree_moved_in,
]
ALL: list[Arrival] = [*WITHOUT_TOOLS, rsync, vim, sed]
