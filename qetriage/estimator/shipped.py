"""Finds the models that come with qetriage."""

from pathlib import Path

from qetriage.estimator.manifest import EncoderSpec, read_manifest

SHIPPED = ("labse", "minilm")
_PACKAGE = Path(__file__).parents[1]
# The wheel has the models inside the package; a checkout has them beside it.
_MODELS = _PACKAGE / "models" if (_PACKAGE / "models").is_dir() else _PACKAGE.parent / "models"


def model_folder(model: str) -> Path:
    return _MODELS / model if model in SHIPPED else Path(model)


def local_encoder(folder: Path, spec: EncoderSpec) -> Path | None:
    return None if spec.revision else folder / spec.source


def foreign_encoder(folder: Path) -> str | Path | None:
    """The hub id or the folder of a model's encoder, unless a shipped model has the same encoder."""
    spec = read_manifest(folder).encoder
    if any(spec == read_manifest(model_folder(name)).encoder for name in SHIPPED):
        return None
    return local_encoder(folder, spec) or spec.source
