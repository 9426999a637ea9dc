"""`model.json`: what a model folder says about itself."""

from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from qetriage.errors import ModelError
from qetriage.segment import Change

FORMAT = 2  # which adds the meaning model. A folder without one is still written as 1
MANIFEST_FILE = "model.json"
NETWORK_FILE = "network.safetensors"
MEANING_FILE = "meaning.safetensors"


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


# A slope for each number of `combining.testimony`.
Line = Annotated[tuple[float, ...], Field(min_length=11, max_length=11)]


class Combination(BaseModel):
    """How the outputs of two witnesses become one estimate. The lines for risks give log-odds."""

    rating: Line
    bad: Line
    worthless: Line
    major: Line  # an expert would mark a major error
    changed: Line
    loss_by_change: float  # the share of its rating that a segment loses if its meaning has surely changed
    first_doubts_from: float  # the first witness's own risk at which it no longer agrees to `good`
    sure_of_change: dict[Change, float]  # the chance from which each kind is named; others never are


class MeaningSpec(BaseModel):
    encoder: EncoderSpec
    combination: Combination


class Manifest(BaseModel):
    format: int = 1
    name: str
    encoder: EncoderSpec
    languages: tuple[str, ...]
    calibration: Calibration = Calibration()
    meaning: MeaningSpec | None = None

    @property
    def encoders(self) -> list[EncoderSpec]:
        return [self.encoder, *([self.meaning.encoder] if self.meaning else [])]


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
        raise ModelError(
            f"{path}: {error.strerror}; name a model folder, meaning, labse or minilm"
        ) from error
    except ValidationError as error:
        cause = error.errors()[0]["msg"]
        raise ModelError(f"{path}: not a model's description ({cause}); restore the folder") from error


def write_manifest(manifest: Manifest, folder: Path) -> None:
    text = manifest.model_dump_json(indent=1, exclude_none=True)
    (folder / MANIFEST_FILE).write_text(text + "\n", encoding="utf-8")
