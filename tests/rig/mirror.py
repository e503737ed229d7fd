"""What an index would hold after each reading of a source."""

import httpx2

from domain.knowledge import Document
from domain.listings import Gone, Skipped, Unchanged

# Made once, since each takes a while to load.
_TRUST = httpx2.create_ssl_context()


class Mirror:
    def __init__(self, read):
        self.read = read
        self.documents = {}
        self.entries = []

    async def sync(self, source):
        known = {name: document.stamp for name, document in self.documents.items()}
        self.entries = []
        async with httpx2.AsyncClient(trust_env=False, verify=_TRUST) as http:
            async for entry in self.read(source, http, known):
                self.entries.append(entry)
                if isinstance(entry, Document):
                    self.documents[entry.id] = entry
                elif isinstance(entry, Gone | Skipped):
                    self.documents.pop(entry.document, None)
                elif isinstance(entry, Unchanged):
                    assert entry.document in self.documents
        mentioned = {entry.id if isinstance(entry, Document) else entry.document for entry in self.entries}
        self.documents = {name: document for name, document in self.documents.items() if name in mentioned}
        return set(self.documents)

    def of(self, kind):
        return [entry for entry in self.entries if isinstance(entry, kind)]
