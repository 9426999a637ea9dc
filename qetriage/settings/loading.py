"""Finding the files of settings, reading them, and laying one over another."""

import difflib
import io
import json
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from platformdirs import user_config_path
from pydantic import ValidationError

from qetriage.errors import QetriageError, UsageError
from qetriage.estimator import SHIPPED
from qetriage.judging.rules import Rules
from qetriage.segment import Pair
from qetriage.settings import trust
from qetriage.settings.keys import Settings
from qetriage.system.places import Places
from qetriage.system.terminal import describe
from qetriage.text import languages

SETTINGS_FILE = "qetriage.toml"
MAX_SETTINGS_BYTES = 100_000

Layer = dict[str, Any]

_KEYS = {field.alias or key: field for key, field in Settings.model_fields.items() if key != "sources"}
_LIST_KEYS = ("glossary", "do_not_translate", "accept")
_SECTIONS = ("states", "report", "engine", "judge")
_WAYS_TO_FLAG = ("flag_risk", "budget", "recall")


def settings_folder(file: Path, root: Path | None = None) -> Path:
    """The nearest folder above `file` that has a `qetriage.toml`.

    The search ends at the working folder if `file` is inside it, and otherwise at `root`, the folder
    that the user named.
    """
    here = Path(os.path.normpath(file.absolute())).parent
    root = Path(os.path.normpath(root.absolute())) if root else here
    working = Places([Path.cwd()])
    last = next((folder for folder in (root, *root.parents) if folder in working), root)
    above = (folder for folder in (here, *here.parents) if folder.is_relative_to(last))
    return next((folder for folder in above if os.path.lexists(folder / SETTINGS_FILE)), root)


def load_settings(folder: Path | None, flags: Mapping[str, Any]) -> Settings:
    """The `qetriage.toml` is the one in `folder`, or failing that the one in the working folder."""
    given = {key: value for key, value in flags.items() if value is not None}
    named = given.pop("config", None) or os.environ.get("QETRIAGE_CONFIG")
    own = (
        Path(named) if named else user_config_path("qetriage", appauthor=False, roaming=True) / "config.toml"
    )
    candidates = [place.absolute() / SETTINGS_FILE for place in (folder, Path.cwd()) if place is not None]
    shared = next(filter(os.path.lexists, candidates), None)

    layers: list[tuple[Layer, Path | None]] = []
    if named or own.exists():
        layers.append((_read(own, trusted=True), own))
    if shared and os.path.realpath(shared) != os.path.realpath(own):
        layers.append((_read(shared, trusted=False), shared))
    layers.append((given, None))

    merged: Layer = {"sources": tuple(dict.fromkeys([own.absolute(), *candidates]))}
    for layer, file in layers:
        merged = _lay_over(merged, layer, file)
        settings = _validate(merged, file)
    return settings


def _read(file: Path, *, trusted: bool) -> Layer:
    layer = _plain_keys(_parse(file), _KEYS, file)
    if not trusted:
        trust.refuse_private_keys(layer, file)
    for name in _SECTIONS:
        if name in layer:
            layer[name] = _plain_keys(_table(layer[name], name, file), None, file)
    layer["pairs"] = sorted(
        (_pair_section(*item, file) for item in _table(layer.get("pairs", {}), "pairs", file).items()),
        key=lambda section: str(section[0]).count("-"),
    )
    for values in (layer, *(rules for _, rules in layer["pairs"])):
        for key in (*_LIST_KEYS, "encoder", "reports", "model"):
            if key in values:
                values[key] = _locate(values[key], key, file, trusted)
        if "memory" in values:
            names = values["memory"] if isinstance(values["memory"], list) else [values["memory"]]
            values["memory"] = [_locate(name, "memory", file, trusted) for name in names]
    return layer


def _parse(file: Path) -> Layer:
    try:
        if file.stat().st_size > MAX_SETTINGS_BYTES or not file.is_file():
            raise UsageError(f"not a file of settings, which has at most {MAX_SETTINGS_BYTES:,} bytes")
        data = file.read_bytes()
        return tomllib.loads(io.TextIOWrapper(io.BytesIO(data), json.detect_encoding(data)).read())
    except UnicodeDecodeError as error:
        raise UsageError(f"{file}: not UTF-8 text, which TOML has to be; save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise UsageError(
            f"{file}: not valid TOML: {error}; use plain quotes and spaces, and write 0.5 and a/b"
        ) from error
    except (OSError, QetriageError) as error:
        raise UsageError(describe(error, about=file)) from error


def _plain_keys(table: Layer, known: Mapping[str, Any] | None, file: Path, within: str = "") -> Layer:
    """A key may be spelled like its flag."""
    plain = {key.strip().lower().replace("-", "_"): value for key, value in table.items()}
    if len(plain) < len(table):
        raise UsageError(f"{file}: a key is there twice, in two spellings; remove one")
    for key, (spelled, value) in zip(plain, table.items(), strict=True):
        if known is None or key in known:
            continue
        if key in _KEYS:
            advice = "it cannot differ by language pair, so move it above the first [section]"
        elif isinstance(value, dict) and "-" in spelled:
            advice = f"a language pair's section is written [pairs.{spelled}]"
        elif close := difflib.get_close_matches(key, known, n=1):
            advice = f"did you mean {close[0]}?"
        else:
            advice = f"the keys are {', '.join(known)}"
        raise UsageError(f"{file}: unknown key {within}{spelled}; {advice}")
    return plain


def _table(value: Any, name: str, file: Path) -> Layer:
    if not isinstance(value, dict):
        raise UsageError(f"{file}: {name} should be a section; write [{name}] with its keys below")
    return value


def _pair_section(name: str, values: Any, file: Path) -> tuple[Pair, Layer]:
    rules = _plain_keys(_table(values, f"pairs.{name}", file), Rules.model_fields, file, f"pairs.{name}.")
    try:
        return languages.parse_pair(name), rules
    except QetriageError as error:
        raise UsageError(f"{file}: [pairs.{name}]: {error}") from error


def _locate(value: Any, key: str, file: Path, trusted: bool) -> str | Path:
    """Paths start at the file's folder, and may have been typed on Windows."""
    if not isinstance(value, str) or not value or "\0" in value:
        raise UsageError(f"{file}: {key} should be a name in quotes")
    try:
        os.fsencode(value)
    except UnicodeEncodeError as error:
        raise UsageError(f"{file}: {key} cannot be spelled in this locale; use a UTF-8 locale") from error
    name = value.replace("\\", "/")
    if trusted:
        return (
            name
            if key == "model" and name in SHIPPED
            else str(file.absolute().parent / Path(name).expanduser())
        )
    if key == "model":
        return trust.confine_model(name, file)
    return trust.confine(Path(name), key, file)


def _lay_over(below: Layer, layer: Layer, file: Path | None) -> Layer:
    ways = [key for key in _WAYS_TO_FLAG if key in layer]
    if len(ways) > 1:
        names = " and ".join(_spelled((key,), file) for key in ways)
        raise UsageError(f"{f'{file}: ' if file else ''}{names} each decide what is flagged; keep one")
    overruled = {*layer, *(("budget", "recall") if ways else ())}
    merged = {key: value for key, value in below.items() if key not in overruled} | layer
    merged["pairs"] = [
        (pair, {key: value for key, value in rules.items() if key not in layer})
        for pair, rules in below.get("pairs", [])
    ] + layer.get("pairs", [])
    for name in _SECTIONS:
        # Another engine or judge inherits nothing, or the first one's key would be sent to it.
        if name in layer and not {"command", "url"} & layer[name].keys():
            merged[name] = _merged(below.get(name), layer[name])
    return merged


def _merged(below: Any, above: Any) -> Any:
    if isinstance(below, dict) and isinstance(above, dict):
        return below | {key: _merged(below.get(key), value) for key, value in above.items()}
    return above


def _validate(values: Layer, file: Path | None) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        first = error.errors()[0]
        place = first["loc"]
        if place[0] == "pairs":
            place = ("pairs", str(values["pairs"][place[1]][0]), *place[3:])
        name = _spelled(tuple(part for part in place if isinstance(part, str)), file)
        cause = first["msg"].removeprefix("Value error, ").replace("Input should", "should")
        if first["type"] == "string_pattern_mismatch":
            cause = f"{first['input']!r:.60} is not one of the values that it can take"
        problem = f"unknown key {name}" if first["type"] == "extra_forbidden" else f"{name}: {cause}"
        raise UsageError(f"{file}: {problem}" if file else problem) from error


def _spelled(place: tuple[str, ...], file: Path | None) -> str:
    if file:
        return ".".join(place)
    return "--" + "-".join(place).replace("_", "-").replace("disabled-checks", "disable-check")
