"""A stand-in for the Articles of Intercom's API."""

import hmac
import json
from itertools import count

from tests.rig.knowledge_service import KnowledgeService
from tests.rig.standin import Response


class Intercom(KnowledgeService):
    token_env = "INTERCOM_TOKEN"

    def __init__(self, per_page=2, paging="cursor"):
        """`paging` is the form of `pages.next`: cursor, page, url or none."""
        self.per_page, self.paging = per_page, paging
        self.articles = {}
        self._clock = count(1_760_000_000)

    def table(self, **settings):
        return {"name": "intercom", "kind": "intercom", "token_env": self.token_env, "base_url": self.url, **settings}

    def publish(self, name, title, body, **fields):
        self.articles[name] = {
            "type": "article",
            "id": name,
            "title": title,
            "body": body,
            "state": "published",
            "help_center_audience": "everyone",
            "url": f"https://help.example.com/en/articles/{name}",
            "updated_at": next(self._clock),
            **fields,
        }

    @staticmethod
    def webhook(secret, topic="article.published"):
        body = json.dumps({"type": "notification_event", "topic": topic}).encode()
        return body, {"x-hub-signature": f"sha1={hmac.new(secret.encode(), body, 'sha1').hexdigest()}"}

    def answer(self, request, authorised):
        if not authorised:
            return _error(401, "unauthorized")
        if request.headers.get("intercom-version") != "2.16":
            return _error(400, "intercom_version_invalid")
        if request.path == "/articles":
            return Response(self._page(int(request.query.get("page") or request.query.get("starting_after", 1))))
        article = self.articles.get(request.path.removeprefix("/articles/"))
        return Response(article) if article else _error(404, "not_found")

    def _page(self, number):
        newest = sorted(self.articles.values(), key=lambda article: -article["updated_at"])
        last = -(-len(newest) // self.per_page)
        pages = {"type": "pages", "page": number, "per_page": self.per_page}
        if self.paging == "none":
            pages["total_pages"] = last
        elif number < last:
            pages["next"] = {
                "cursor": {"starting_after": str(number + 1)},
                "page": {"page": number + 1},
                "url": f"{self.url}/articles?page={number + 1}",
            }[self.paging]
        data = newest[(number - 1) * self.per_page : number * self.per_page]
        return {"type": "list", "data": data, "total_count": len(newest), "pages": pages}


def _error(status, code):
    return Response({"type": "error.list", "errors": [{"code": code}]}, status)
