"""The local writer: quotes the passage that answers, or abstains."""

from domain.drafts import Brief, Draft
from domain.settings import Replies
from retrieval.encoders import Encoder, Reranker


class LocalWriter:
    def __init__(self, encoder: Encoder, reranker: Reranker) -> None:
        self._encoder = encoder
        self._reranker = reranker

    def write(self, brief: Brief, rules: Replies) -> Draft | None:
        refused = {refusal.draft.text for refusal in brief.refusals}
        name = (brief.account.name or "").split() if brief.account else []
        for passage in brief.passages:
            source = f"{passage.title} ({passage.url})" if passage.url else passage.title
            text = f"{f'Hi {name[0]},' if name else ''}\n\n{passage.text}\n\nSource: {source}".lstrip()
            if passage.score > 0 and text not in refused:
                return Draft(text=text, citations=(passage.citation,), engine="local")
        return None
