"""One progress bar for all of the installer's downloads. Its own bars show only on a terminal."""

from typing import Any

from rattler import InstallerReporter
from tqdm import tqdm


class DownloadProgress(InstallerReporter):
    def __init__(self, bar: "tqdm[Any]") -> None:
        self._bar = bar
        self._received: dict[int, int] = {}

    def on_populate_cache_start(self, operation: int, package_name: str) -> int:
        return operation

    def on_download_start(self, cache_entry: int) -> int:
        return cache_entry

    def on_download_progress(self, download_idx: int, progress: int, total: int | None) -> None:
        self._bar.update(progress - self._received.get(download_idx, 0))
        self._received[download_idx] = progress
