"""Fine-tunes a reranker. Import this only where the extra is installed."""

# mypy: disable-error-code="import-not-found"

import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from sentence_transformers.util import batch_to_device
from tqdm import tqdm
from transformers import get_linear_schedule_with_warmup

from retrieval.blueprint import read_blueprint
from retrieval.lessons import Lesson
from retrieval.torch_network import open_model

# The usual values for fine-tuning BERT. One pass, since a tenant's few hundred pairs are soon learnt by heart.
_LEARNING_RATE = 2e-5
_WARM_UP = 0.1
_LESSONS_A_STEP = 4


def train(checkpoint: Path, lessons: Sequence[Lesson], target: Path) -> None:
    """A loop of its own, because the library's trainer needs two more large packages and has no such loss."""
    torch.manual_seed(0)
    model = open_model(checkpoint, read_blueprint(checkpoint, ""))
    shuffled = random.Random(0).sample(lessons, len(lessons))
    steps = [shuffled[start : start + _LESSONS_A_STEP] for start in range(0, len(shuffled), _LESSONS_A_STEP)]
    optimizer = torch.optim.AdamW(model.parameters(), _LEARNING_RATE)
    schedule = get_linear_schedule_with_warmup(optimizer, int(len(steps) * _WARM_UP), len(steps))
    model.train()
    for step in tqdm(steps, "Training", unit=" steps", delay=1, mininterval=1, leave=False):
        for lesson in step:
            (_loss(model, lesson) / len(step)).backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    model.save(str(target), create_model_card=False)


def _loss(model: Any, lesson: Lesson) -> Any:
    """Asks that some right passage come first: the pairs name documents, and do not say which passage answers."""
    features = model.preprocess([(lesson.query, passage) for passage in lesson.right + lesson.wrong])
    logits = model(batch_to_device(features, model.device))["scores"].flatten()
    return logits.logsumexp(0) - logits[: len(lesson.right)].logsumexp(0)
