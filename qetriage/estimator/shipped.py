"""Finds the models that come with qetriage."""

from pathlib import Path

from qetriage.estimator.manifest import EncoderSpec, read_manifest

SHIPPED = ("meaning", "labse", "minilm")  # the first is the default
_PACKAGE = Path(__file__).parents[1]
# The wheel has the models inside the package; a checkout has them beside it.
_MODELS = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"


def model_folder(model: str) -> Path:
    return _MODELS / model if model in SHIPPED else Path(model)


def local_encoder(folder: Path, spec: EncoderSpec) -> Path | None:
    return None if spec.revision else folder / spec.source


def foreign_encoders(folder: Path) -> list[str | Path]:
    """The hub id or the folder of each of a model's encoders that no shipped model has."""
    shipped = [spec for name in SHIPPED for spec in read_manifest(model_folder(name)).encoders]
    foreign = [spec for spec in read_manifest(folder).encoders if spec not in shipped]
    return [local_encoder(folder, spec) or spec.source for spec in foreign]
