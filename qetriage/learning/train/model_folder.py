"""Write a trained model without harming a folder that holds anything else."""

import json
import tempfile
from collections.abc import Callable
from pathlib import Path

from qetriage.errors import UsageError
from qetriage.learning.evaluate.figures import Figures
from qetriage.system.writing import make_folder, write_files

RECORD = "training.json"


def _trained_files(folder: Path) -> list[str]:
    try:
        return list(json.loads((folder / RECORD).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return []


def check_destination(folder: Path) -> None:
    if folder.exists() and not (folder.is_dir() and (_trained_files(folder) or not any(folder.iterdir()))):
        raise UsageError(f"{folder} exists and is not a model that train made. Name a new folder with --out")


def write_model(folder: Path, fill: Callable[[Path], None], record: Figures, mode: int) -> None:
    """Replace an earlier trained model, once the new one is whole. Files that someone added to it stay."""
    check_destination(folder)
    old = _trained_files(folder)
    make_folder(folder)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".qetriage-") as scratch:
        fill(Path(scratch))
        contents = {folder / path.name: path.read_bytes() for path in Path(scratch).iterdir()}
    new = sorted({path.name for path in contents} | {RECORD})
    write_files(contents | {folder / RECORD: json.dumps(record | {"files": new}, indent=1).encode()}, mode)
    for path in folder.iterdir():
        if path.name in old and path.name not in new:
            path.unlink()
