"""Makes every `Triage` and `Judge`, so that no command can leave out a check of readiness.

A mistake of the user's raises UsageError here, and a missing model ModelError, before any work is spent.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from qetriage.errors import UsageError
from qetriage.estimator import load_estimator
from qetriage.estimator.protocol import Estimator
from qetriage.judging.judge import Judge
from qetriage.judging.lists import read_lists
from qetriage.pipeline.triage import Triage
from qetriage.settings import Settings, load_settings

if TYPE_CHECKING:
    from qetriage.estimator.estimating import ModelEstimator


class ModelChoice(NamedTuple):
    """The settings that a loaded model depends on."""

    model: str
    encoder: Path | None
    workers: int | None
    cache: bool
    cluster: str | None


ModelSource = Callable[[ModelChoice], Estimator]


def load_model(choice: ModelChoice) -> "ModelEstimator":
    estimator = load_estimator(
        choice.model, encoder=choice.encoder, workers=choice.workers, cache=choice.cache
    )
    if choice.cluster:
        from qetriage.cluster import connect

        return connect(choice.cluster, estimator)
    return estimator


def own_settings(flags: Mapping[str, Any]) -> Settings:
    """What holds whatever the file, checked before a command looks for its inputs."""
    settings = load_settings(None, flags)
    check_services(settings)
    return settings


def make_triage(settings: Settings, models: ModelSource = load_model) -> Triage:
    """Give `models` to keep them loaded from one `Triage` to the next."""
    check_services(settings)
    if settings.annotate and not settings.include:
        raise UsageError(
            "annotate writes on the segments that include adds; give --include human,memory-match"
        )
    return Triage(settings, make_judge(settings, models))


def make_judge(settings: Settings, models: ModelSource = load_model) -> Judge:
    """For text that comes in no file."""
    lists = read_lists(settings, keep_indexes=settings.cache)
    choice = ModelChoice(settings.model, settings.encoder, settings.workers, settings.cache, settings.cluster)
    return Judge(settings, lists, models(choice))


def check_services(settings: Settings) -> None:
    for each in settings.asked:
        each.check_ready()
