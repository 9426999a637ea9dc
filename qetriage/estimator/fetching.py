"""Finds an encoder's published files, on the hub or in the user's folder, and makes sure of them."""

import hashlib
import os
from pathlib import Path

from qetriage.errors import ModelError
from qetriage.estimator.encoder_files import CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE
from qetriage.estimator.manifest import EncoderSpec
from qetriage.system.paths import cache_folder
from qetriage.system.terminal import say

NEEDED_FILES = (CONFIG_FILE, TOKENIZER_FILE, WEIGHTS_FILE)


def published_files(spec: EncoderSpec, local: Path | None) -> Path:
    """`local` holds the encoder's files, or a folder for each of a model's encoders."""
    top = local or _download(spec)
    folders = [path.parent for path in (*top.glob(WEIGHTS_FILE), *sorted(top.glob(f"*/{WEIGHTS_FILE}")))]
    for folder in folders:
        if _sha256(folder / WEIGHTS_FILE) == spec.sha256:
            if missing := [name for name in NEEDED_FILES if not (folder / name).is_file()]:
                raise ModelError(f"{folder}: has no {', '.join(missing)}; copy it from {_page(spec)}")
            return folder
    raise ModelError(
        f"{top}: lacks the weights of {spec.source} that this model was trained on; "
        f"put {', '.join(NEEDED_FILES)} from {_page(spec)} in a folder there"
    )


def _download(spec: EncoderSpec) -> Path:
    """Into our own cache, unless the user has given Hugging Face's a place or it has the files already."""
    ours = None if os.environ.keys() & {"HF_HOME", "HF_HUB_CACHE"} else cache_folder() / "downloads"
    if ours:
        os.environ.setdefault("HF_XET_CACHE", str(ours / "xet"))
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    for cache in (None, ours):
        found = [try_to_load_from_cache(spec.source, name, cache, spec.revision) for name in NEEDED_FILES]
        if all(isinstance(path, str) for path in found):
            return Path(str(found[0])).parent
    say(f"Fetching {spec.source} from huggingface.co (first run only).")
    try:
        paths = [
            hf_hub_download(spec.source, name, revision=spec.revision, cache_dir=ours)
            for name in NEEDED_FILES
        ]
    except Exception as error:  # the hub client lets its HTTP library's own errors through
        root = error.__cause__ or error
        cause = str(root).strip().partition("\n")[0] or type(root).__name__
        raise ModelError(
            f"cannot download {spec.source}: {cause}; allow huggingface.co and *.hf.co, and behind a proxy "
            f"set HTTPS_PROXY and HF_HUB_DISABLE_XET=1, or put {', '.join(NEEDED_FILES)} from {_page(spec)} "
            "in a folder and pass it as --encoder"
        ) from error
    return Path(paths[0]).parent


def _page(spec: EncoderSpec) -> str:
    return f"https://huggingface.co/{spec.source}/tree/{spec.revision}" if spec.revision else spec.source


def _sha256(path: Path) -> str:
    with path.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
