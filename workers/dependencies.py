"""Everything that the activities need, built once in a worker."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import httpx2
from temporalio.client import Client

from activities.classify import Classify
from activities.draft import WriteDraft
from activities.escalate import Escalate
from activities.gather import Gather
from activities.look import Look
from activities.reindex import Reindex
from activities.route import ChooseRoute
from activities.send import Send
from activities.silence import Silence
from activities.sweep import Sweep
from activities.sync import Sync
from activities.validate import Validate
from engines.local.classifier import LocalClassifier
from engines.local.writer import LocalWriter
from integrations.environment import cache
from retrieval.encoders import Encoder, Reranker
from retrieval.library import Library
from retrieval.search import Search
from retrieval.shelf import Shelf
from store.database import Database


@dataclass(frozen=True)
class Models:
    encoder: Encoder
    reranker: Reranker
    classifier: LocalClassifier
    writer: LocalWriter

    @classmethod
    def load(cls) -> Self:
        encoder, reranker = Encoder(cache()), Reranker(cache())
        return cls(encoder, reranker, LocalClassifier(cache()), LocalWriter(encoder, reranker))


def activities(
    client: Client, database: Database, http: httpx2.AsyncClient, models: Models
) -> list[Callable[..., Any]]:
    shelf = Shelf(database, cache())
    library = Library(Search(shelf))
    gather = Gather(database, library)
    return [
        Look(database).run,
        Classify(database, models.classifier).run,
        ChooseRoute(database).run,
        Silence(database).run,
        gather.account,
        gather.knowledge,
        gather.history,
        gather.guidance,
        WriteDraft(database, models.writer, library).run,
        Validate(database).run,
        Send(database, http).run,
        Escalate(database).run,
        Sweep(database, client).run,
        Sync(shelf, http).run,
        Reindex(shelf).embed,
        Reindex(shelf).prune,
    ]
