"""Getting a checkpoint from the Hugging Face hub: only the files that are needed, and each only once."""

import hashlib
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from paddle_senti.core.errors import UserError
from paddle_senti.core.resources import may_download

logger = logging.getLogger(__name__)

_SHA256 = re.compile("[0-9a-f]{64}")


def download(name: str, needed: Sequence[Sequence[str]], optional: Sequence[str]) -> Path:
    """The folder that holds the model `name`, with the first that it has of each group of `needed` files."""
    import huggingface_hub  # slow to import, and seldom needed

    def cached(files: Sequence[str]) -> Path | None:
        found = (huggingface_hub.try_to_load_from_cache(name, file) for file in files)
        return next((Path(path) for path in found if isinstance(path, str)), None)

    logging.getLogger("httpx").setLevel(logging.WARNING)  # Paddle has turned on every library's log
    try:
        paths = [cached(files) for files in needed]
        if all(paths) and len(folders := {path.parent for path in paths if path}) == 1:
            return folders.pop()
        logger.info(f"Downloading {name}")
        for file in optional:
            _fetch(name, [file])
        for files in needed:
            if not (path := _fetch(name, files)):
                raise UserError(f"{name} has no {' or '.join(files)} on the Hugging Face hub. Choose another encoder.")
    except UserError:
        raise
    except Exception as error:  # the hub's errors have no common base but this, and differ between its releases
        cause = str(error).strip().partition("\n")[0]
        raise UserError(f"{name} is not a folder, and the Hugging Face hub did not give it: {cause}") from None
    assert path
    return path.parent


def _fetch(name: str, files: Sequence[str]) -> Path | None:
    """Download the first of the files that the model has."""
    import huggingface_hub
    from huggingface_hub.errors import EntryNotFoundError

    for file in files:
        try:
            about = huggingface_hub.get_hf_file_metadata(huggingface_hub.hf_hub_url(name, file))
        except EntryNotFoundError:
            continue
        megabytes = round((about.size or 0) / 1e6)
        is_here = isinstance(huggingface_hub.try_to_load_from_cache(name, file, revision=about.commit_hash), str)
        if not is_here and not may_download(f"{name}/{file}", megabytes):
            raise UserError(
                f"{name} is {megabytes:,} MB, and so large a download needs your consent. "
                f"Train from a terminal, or first run `hf download {name} {file}`."
            )
        path = Path(huggingface_hub.hf_hub_download(name, file))
        if _SHA256.fullmatch(about.etag or "") and _sha256(path) != about.etag:  # large files have it as their tag
            path.resolve().unlink()
            path.unlink(missing_ok=True)
            raise UserError(f"The download of {name}/{file} has the wrong checksum, and was deleted. Try again.")
        return path
    return None


def _sha256(path: Path) -> str:
    state = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(2**20):
            state.update(block)
    return state.hexdigest()
