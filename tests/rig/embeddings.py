"""A stand-in for a service with OpenAI's embeddings API. Pass one to `standin.serving`."""

import zlib
from dataclasses import dataclass

from retrieval.terms import terms
from tests.rig.standin import Response


@dataclass
class Embeddings:
    """Its vectors count words, so that texts which share words are near each other."""

    key: str | None = None
    width: int = 256

    def __call__(self, request):
        if (request.method, request.path) != ("POST", "/v1/embeddings"):
            return Response({"error": {"message": "No such route"}}, 404)
        if self.key and request.headers.get("authorization") != f"Bearer {self.key}":
            return Response({"error": {"message": f"Incorrect API key: {request.headers.get('authorization')}"}}, 401)
        if not all(request.json["input"]):
            return Response({"error": {"message": "Input cannot be empty"}}, 400)
        data = [
            {"object": "embedding", "index": index, "embedding": self.vector(text)}
            for index, text in enumerate(request.json["input"])
        ]
        # Only `index` says which text a vector belongs to.
        return Response({"object": "list", "model": request.json["model"], "data": data[::-1]})

    def vector(self, text):
        counts = [0.01] * self.width
        for term in terms(text):
            counts[zlib.crc32(term.encode()) % self.width] += 1
        return counts


def endpoint(standin, **settings):
    """The value of `[search] encoder`."""
    return {"base_url": f"{standin.url}/v1", "model": "words", **settings}
