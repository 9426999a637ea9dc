"""Putting a clean copy under its delivery name. It never goes beside, where the wrong one could be sent."""

import errno
import hashlib
import os
from collections.abc import Iterator
from pathlib import Path

from qetriage.formats import Document, open_document
from qetriage.pipeline.same_job import Line, is_same_job
from qetriage.system import cache
from qetriage.system.places import real
from qetriage.system.writing import alone_with, patiently, replace_files, restrict


def write_clean_copy(data: bytes, document: Document, destination: Path, mode: int) -> None:
    """Replaces only our own earlier copy of this job. The cache knows it, so the folder stays clean."""
    with alone_with(destination):
        if destination.is_file() and patiently(destination.read_bytes, destination) == data:
            restrict(destination, mode)
            return
        replace_files({destination: data}, mode, last_check=lambda: _check_replaceable(destination, document))
        cache.store({_key(destination): ""})


def _check_replaceable(path: Path, document: Document) -> None:
    if not os.path.lexists(path):
        return
    ours = path.is_file() and cache.fetch([_key(path)])
    if ours and is_same_job(_lines(open_document(path.read_bytes())), _lines(document)):
        return
    raise FileExistsError(
        errno.EEXIST,
        "is not the clean copy of this file, and stays, since it may be someone's work or another job; "
        "move it away or name another --out, and run again",
        str(path),
    )


def _key(path: Path) -> bytes:
    digest = hashlib.sha256(patiently(path.read_bytes, path)).hexdigest()
    return cache.key("clean copy", real(path), path.stat().st_mtime_ns, digest)


def _lines(document: Document) -> Iterator[Line]:
    return (Line(each.source.prose, each.target.prose, each.pair.target) for each in document.segments)
