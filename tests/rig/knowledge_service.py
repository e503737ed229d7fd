"""What the stand-ins for Intercom, Notion and Slack share: a server, a token, planned faults and an index."""

import httpx2

from domain.errors import Refused
from domain.knowledge import Document
from domain.listings import Gone, Skipped
from retrieval import markdown
from tests.rig.standin import Response, serving


class KnowledgeService:
    """A context manager. Its token must be in the environment, under `token_env`."""

    token = "stand-in-token"
    token_env = ""

    def __enter__(self):
        self._faults = []
        self._serving = serving(self._respond)
        standin = self._serving.__enter__()
        self.url, self.requests = standin.url, standin.requests
        return self

    def __exit__(self, *error):
        return self._serving.__exit__(*error)

    def fail(self, when, response, times=1):
        """Answers so where `when` is the end of a request's path, or a function that accepts the request."""
        matches = when if callable(when) else lambda request: request.path.endswith(when)
        self._faults += [(matches, response)] * times

    def busy(self, when, status=429, seconds=0, times=1):
        self.fail(when, Response({}, status, {"retry-after": seconds}), times)

    def _respond(self, request):
        if fault := next((fault for fault in self._faults if fault[0](request)), None):
            self._faults.remove(fault)
            return fault[1]
        return self.answer(request, request.headers.get("authorization") == f"Bearer {self.token}")


class Mirror(dict):
    """Documents by id, kept by the rules of `domain.listings`."""

    async def sync(self, read, source):
        self.entries, self.error = [], None
        known = {name: document.stamp for name, document in self.items()}
        try:
            async with httpx2.AsyncClient(trust_env=False, verify=False) as http:
                async for entry in read(source, http, known):
                    self.entries.append(entry)
                    if isinstance(entry, Document):
                        self[entry.id] = entry
                    elif isinstance(entry, Gone | Skipped):
                        self.pop(entry.document, None)
        except Refused as error:
            self.error = error
            return self
        mentioned = {entry.id if isinstance(entry, Document) else entry.document for entry in self.entries}
        for name in set(self) - mentioned:
            del self[name]
        return self


def as_read(document):
    """The text that the index would cut into sections."""
    blocks = markdown.read(document, lambda _: None)
    return "\n\n".join(block if isinstance(block, str) else f"# {block.text}" for block in blocks)
