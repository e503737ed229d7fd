"""What the stand-ins for Intercom, Notion and Slack share: a server, a token, planned faults and an index."""

from domain.errors import Refused
from retrieval import markdown
from tests.rig import mirror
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
    """The documents of `tests.rig.mirror`, for a test that expects a sync to be refused now and then."""

    async def sync(self, read, source):
        index, self.error = mirror.Mirror(read), None
        index.documents = dict(self)
        try:
            await index.sync(source)
        except Refused as error:
            self.error = error
        self.entries = index.entries
        self.clear()
        self.update(index.documents)
        return self


def as_read(document):
    """The text that the index would cut into sections."""
    blocks = markdown.read(document, lambda _: None)
    return "\n\n".join(block if isinstance(block, str) else f"# {block.text}" for block in blocks)
