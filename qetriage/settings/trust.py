"""The limits on a `qetriage.toml`, which sits among the files and so may come from anyone."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from qetriage.errors import ModelError, UsageError
from qetriage.estimator import SHIPPED, foreign_encoders
from qetriage.judging.rules import Rules

# A list of what is allowed, so that a new setting starts out as the user's own.
OPEN_KEYS = frozenset(
    {*Rules.model_fields}
    | {"budget", "recall", "include", "annotate", "pair", "pairs", "states", "report", "done_marker", "model"}
)
_ONLY_YOURS = "give it as a flag or in your own configuration (--config)"


def refuse_private_keys(values: Mapping[str, Any], file: Path) -> None:
    for key in values:
        if key not in OPEN_KEYS:
            raise UsageError(f"{file}: {key} cannot be set in a file that anyone may write; {_ONLY_YOURS}")


def confine(path: Path, key: str, file: Path) -> Path:
    """The real place of `path`, which has to be in the folder of `file`."""
    folder = file.parent.resolve()
    # By its spelling first: on Windows, merely resolving \\host\share logs in to that host.
    spelled = Path(os.path.normpath(folder / path))
    if not spelled.is_relative_to(folder) or not (real := Path(os.path.realpath(spelled))).is_relative_to(
        folder
    ):
        raise UsageError(f"{file}: {key} leads outside this file's folder; copy it there, or {_ONLY_YOURS}")
    if real.exists() and not (real.is_file() or real.is_dir()):
        raise UsageError(f"{file}: {real} is a pipe or a device; name an ordinary file")
    return real


def confine_model(model: str, file: Path) -> str:
    if model in SHIPPED:
        return model
    folder = confine(Path(model), "model", file)
    if not folder.is_dir():
        raise UsageError(f"{file}: model {model} is not {', '.join(SHIPPED)} or a folder beside this file")
    _confine_folder(folder, "model", file)
    try:
        encoders = foreign_encoders(folder)
    except ModelError as error:
        raise UsageError(f"{file}: {error}") from error
    for encoder in encoders:
        if not isinstance(encoder, Path):
            raise UsageError(f"{file}: model {model} would download the encoder {encoder}; {_ONLY_YOURS}")
        _confine_folder(encoder, "the model's encoder", file)
    return str(folder)


def _confine_folder(path: Path, key: str, file: Path) -> None:
    folder = confine(path, key, file)
    for member in folder.rglob("*"):
        confine(member, key, file)
