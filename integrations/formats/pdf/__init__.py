"""PDF as Markdown.

A few kilobytes of PDF can ask a parser for hours or gigabytes, so each file is read in a process of its own.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

from pydantic import TypeAdapter

from domain.errors import BadInput, TooLarge
from integrations.formats.page import Page

MAX_PAGES = 500
MAX_OCR_PAGES = 100
MAX_UNPACKED_BYTES = 100_000_000
MAX_PAGE_BYTES = 5_000_000
MAX_MEMORY_BYTES = 500_000_000
# Counted by the processor, so that a busy machine does not cost a file its place in the index.
MAX_CPU_SECONDS = 180
MAX_SECONDS = 900
DAMAGED = "It is damaged, or is not a PDF. Export it again."
ANSWER: TypeAdapter[Page | str] = TypeAdapter(Page | str)
"""What the process prints: the page, or why there is none."""


def read_pdf(content: bytes, ocr_language: str | None = None) -> Page:
    """With a language, pages that are only a picture are read by OCR."""
    packages = str(Path(__file__).parents[3])
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__, ocr_language or ""],
            input=content,
            capture_output=True,
            timeout=MAX_SECONDS,
            env=os.environ | {"PYTHONPATH": packages, "OMP_THREAD_LIMIT": "1", "OPENBLAS_NUM_THREADS": "1"},
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(f"It takes more than {MAX_SECONDS} seconds to read. Split it into several files.") from None
    if done.returncode == -signal.SIGKILL:
        raise TooLarge("It takes too much time or memory to read. Split it into several files.")
    answer = DAMAGED if done.returncode else ANSWER.validate_json(done.stdout)
    if isinstance(answer, str):
        raise BadInput(answer)
    return answer
