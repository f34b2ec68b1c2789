"""Where data is looked for, downloaded to and cached."""

import logging
import os
import sys
from dataclasses import dataclass
from pathlib import Path

from rich.console import Console
from rich.prompt import Confirm

from paddle_senti.core import cache
from paddle_senti.core.errors import UserError

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 10


def find(name: str) -> Path | None:
    """The first `name` on PADDLE_SENTI_DATA, or else in the cache."""
    listed = os.environ.get("PADDLE_SENTI_DATA", "").split(os.pathsep)
    folders = [*(Path(folder).expanduser() for folder in listed if folder), cache.folder()]
    return next((folder / name for folder in folders if (folder / name).exists()), None)


def may_download(name: str, megabytes: int) -> bool:
    """Above 500 MB, only if a person at the terminal agrees."""
    question = f"{name} is missing. Download it ({megabytes:,} MB)?"
    return megabytes <= 500 or (sys.stdin.isatty() and Confirm.ask(question, console=Console(stderr=True)))


@dataclass(frozen=True)
class Resource:
    """A data file, by its path below a data folder."""

    name: str
    urls: tuple[str, ...] = ()
    checksum: str | None = None
    advice: str = ""
    megabytes: int = 0
    """Above 500, it is downloaded only if a person agrees."""

    def path(self) -> Path:
        """The file as it is found, or downloaded and checked."""
        if found := find(self.name):
            return found
        import pooch  # slow to import, and seldom needed
        import requests

        pooch.get_logger().setLevel("ERROR")
        target, failures = cache.folder() / self.name, []
        agreed = may_download(self.name, self.megabytes)
        for url in self.urls if agreed else ():
            logger.info(f"Downloading {url}")
            try:
                downloader = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS)
                return Path(pooch.retrieve(url, self.checksum, target.name, target.parent, downloader=downloader))
            except (requests.ConnectionError, requests.Timeout):
                failures.append(f"  {url}: no connection\n")
            except requests.RequestException as error:
                failures.append(f"  {url}: {error}\n")
            except ValueError:
                failures.append(f"  {url}: the download is incomplete or has the wrong checksum\n")
        cause = f"could not be downloaded:\n{''.join(failures)}" if failures else "was not found. "
        if not agreed:
            cause += f"It is {self.megabytes:,} MB, at {self.urls[0]}. "
        raise UserError(
            f"{self.name} {cause}Put it at {target}, or at {self.name} in a folder on PADDLE_SENTI_DATA. "
            f"{self.advice}".strip()
        )
