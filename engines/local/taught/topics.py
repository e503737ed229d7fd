"""What a text is about. A tenant's categories differ by topic, where the shipped ones differ by intent too."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from engines.local.layers import Layers
from retrieval.encoders import Encoder, Floats


class Topics:
    def __init__(self, layers: Layers, cache: Path) -> None:
        self._layers, self._encoder = layers, Encoder(cache)

    def embed(self, texts: Sequence[str], *, background: bool = False) -> Floats:
        """For each text, a vector from each of two encoders."""
        views = [self._encoder.embed(texts, background=background), self._layers.last(texts, background=background)]
        return np.stack(views, axis=1)


def directions(topics: Floats, centre: Floats) -> Floats:
    """Unit vectors, in which each encoder has an equal part."""
    centred = topics - centre
    centred /= np.linalg.norm(centred, axis=2, keepdims=True) * np.float32(np.sqrt(len(centre)))
    return centred.reshape(len(topics), -1)
