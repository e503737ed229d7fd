"""A model's files as its maker saved them, on the hub or in a folder."""

import shutil
from fnmatch import fnmatchcase
from hashlib import file_digest, sha256
from pathlib import Path

from domain.errors import BadInput, TooLarge, Unavailable

MAX_BYTES = 4_000_000_000
# Neither code nor pickles are ever fetched, copied or stored, so nothing can load them.
_SETTINGS = ["*.json", "*.txt", "*.model", "*.jinja"]
_WEIGHTS = ["*.safetensors"]
# Modules have numbered folders, such as `1_Pooling`. The other folders hold exports and training runs.
_ELSEWHERE = ["[!0-9]*/*", ".*"]


def download(name: str, *, weights: bool = True) -> Path:
    from huggingface_hub import snapshot_download  # A slow import, which a machine needs once for each model.

    repository, _, revision = name.partition("@")
    wanted = _SETTINGS + _WEIGHTS if weights else _SETTINGS
    try:
        return Path(
            snapshot_download(repository, revision=revision or None, allow_patterns=wanted, ignore_patterns=_ELSEWHERE)
        )
    except (OSError, ValueError) as error:
        raise Unavailable(f"Could not download the model {name} from Hugging Face: {error}") from error


def model_files(checkpoint: Path) -> dict[str, Path]:
    """By their names inside it, in order."""
    paths = [*checkpoint.glob("*"), *checkpoint.glob("[0-9]*/**/*")]
    named = {path.relative_to(checkpoint).as_posix(): path for path in paths if path.is_file()}
    files = {
        name: named[name]
        for name in sorted(named)
        if _matches(name, _SETTINGS + _WEIGHTS) and not _matches(name, _ELSEWHERE)
    }
    if sum(path.stat().st_size for path in files.values()) > MAX_BYTES:
        raise TooLarge(f"The model's files are over the limit of {MAX_BYTES / 1e9:g} GB.")
    return files


def require_weights(checkpoint: Path) -> None:
    if not any(_matches(name, _WEIGHTS) for name in model_files(checkpoint)):
        raise BadInput(
            "It has no .safetensors file. Pickled weights, such as pytorch_model.bin, can run code and are never read. "
            "Save the model as safetensors."
        )


def copy(checkpoint: Path, target: Path) -> None:
    for name, path in model_files(checkpoint).items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / name)


def content_digest(checkpoint: Path) -> str:
    listed = []
    for name, path in model_files(checkpoint).items():
        with path.open("rb") as stream:
            listed.append((name, file_digest(stream, "sha256").hexdigest()))
    return sha256(ascii(listed).encode()).hexdigest()[:32]


def stamp(checkpoint: Path) -> str:
    """Changes whenever a file is written, and reads none. A copy can keep a file's mtime, but not its ctime."""
    states = ((path, path.stat()) for path in model_files(checkpoint.resolve()).values())
    listed = [(str(path), state.st_size, state.st_mtime_ns, state.st_ctime_ns) for path, state in states]
    return sha256(ascii(listed).encode()).hexdigest()[:32]


def _matches(name: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in patterns)
