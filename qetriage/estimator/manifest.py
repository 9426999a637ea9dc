"""`model.json`: what a model folder says about itself."""

from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from qetriage.errors import ModelError

FORMAT = 1
MANIFEST_FILE = "model.json"
NETWORK_FILE = "network.safetensors"


class EncoderSpec(BaseModel):
    model_config = ConfigDict(frozen=True)

    source: str  # a hub id when there is a revision, otherwise a folder
    revision: str | None = None
    sha256: str = Field(pattern="^[0-9a-f]{64}$")  # of model.safetensors
    layers: tuple[int, ...] = Field(min_length=1)  # whose states are read; later ones are never run


class Calibration(BaseModel):
    """Logistic curves (slope, intercept) on the network's outputs, and cut-offs on its word chances."""

    bad: tuple[float, float] = (1.0, 0.0)
    worthless: tuple[float, float] = (1.0, 0.0)
    low_risk_steepening: float = 0.0  # added to the slope of `bad` where the risk is low
    short_text_relief: float = 0.0  # lowers both risks for a source of a few tokens
    doubtful_word: float = 0.5
    omitted_word: float = 0.5


class Manifest(BaseModel):
    format: int = FORMAT
    name: str
    encoder: EncoderSpec
    languages: tuple[str, ...]
    calibration: Calibration = Calibration()


class _Versioned(BaseModel):
    format: int


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST_FILE
    try:
        content = path.read_bytes()
        if _Versioned.model_validate_json(content).format > FORMAT:
            raise ModelError(f"{path}: made by a newer qetriage; upgrade qetriage to use this model")
        return Manifest.model_validate_json(content)
    except OSError as error:
        raise ModelError(f"{path}: {error.strerror}; name a model folder, labse or minilm") from error
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise ModelError(f"{path}: not a model's description ({cause}); restore the folder") from error


def write_manifest(manifest: Manifest, folder: Path) -> None:
    (folder / MANIFEST_FILE).write_text(manifest.model_dump_json(indent=1) + "\n", encoding="utf-8")
