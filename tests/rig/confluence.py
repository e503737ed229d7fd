"""A stand-in for Confluence Cloud. Serve it with `with serving(confluence) as server`."""

from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import quote_plus

from tests.rig.standin import Response

EMAIL = "bot@example.com"
TOKEN = "confluence-token"
TOKEN_ENV = "CONFLUENCE_TOKEN"
SITE = "https://example.atlassian.net/wiki"


@dataclass
class Content:
    id: str
    title: str
    storage: str = ""
    parent: str | None = None
    type: str = "page"
    space: str = "HELP"
    status: str = "current"
    version: int = 1
    users: list = field(default_factory=list)
    groups: list = field(default_factory=list)


class Confluence:
    """Lists two results at a time, and shows the token restricted pages too, as an administrator's would."""

    def __init__(self):
        self.spaces = {"HELP": "100", "HR": "200"}
        self.contents = {}
        self.limited = 0
        """How many of the next requests get a 429."""
        self.intercept = lambda request: None
        """May return a Response to send in place of the real one."""

    def add(self, number, title, storage=None, **fields):
        content = Content(str(number), title, f"<p>About {title}.</p>" if storage is None else storage, **fields)
        self.contents[content.id] = content
        return content

    def table(self, url, **settings):
        access = {"base_url": url, "email": EMAIL, "token_env": TOKEN_ENV}
        return {"name": "wiki", "kind": "confluence", **access, "spaces": ["HELP"], **settings}

    def __call__(self, request):
        if self.limited:
            self.limited -= 1
            return Response(status=429, headers={"retry-after": 0})
        if request.headers.get("authorization") != f"Basic {b64encode(f'{EMAIL}:{TOKEN}'.encode()).decode()}":
            return Response(status=401)
        return self.intercept(request) or self._answer(request)

    def _answer(self, request):
        query = request.query
        match request.path.partition("/wiki/")[2].split("/"):
            case ["api", "v2", "spaces"]:
                keys = [key for key in query["keys"].split(",") if key in self.spaces]
                return self._batch(request, [{"id": self.spaces[key], "key": key} for key in keys])
            case ["api", "v2", "pages"]:
                statuses = query.get("status", "current,archived").split(",")
                pages = [each for each in self.contents.values() if each.type == "page" and each.status in statuses]
                rows = [self._page(page, query) for page in pages if self.spaces[page.space] == query["space-id"]]
                return self._batch(request, rows)
            case ["api", "v2", "pages", number] if number in self.contents:
                return Response(self._page(self.contents[number], query))
            case ["api", "v2", kind, number, "ancestors"] if number in self.contents:
                content, above = self.contents[number], []
                if kind != f"{content.type}s":
                    return Response(status=404)
                while content.parent and len(above) < 2:
                    content = self.contents[content.parent]
                    above.insert(0, {"id": content.id, "type": content.type})
                return Response({"results": above})
            case ["rest", "api", "content", number, "restriction", "byOperation", "read"] if number in self.contents:
                content = self.contents[number]
                users = [{"type": "known", "accountId": user} for user in content.users]
                groups = [{"type": "group", "name": group, "id": f"id-{group}"} for group in content.groups]
                lists = {"user": {"results": users}, "group": {"results": groups}}
                return Response({"operation": "read", "restrictions": lists})
        return Response({"errors": [{"status": 404}]}, status=404)

    def _batch(self, request, rows):
        start = int(request.query.get("cursor", "at=0").removeprefix("at="))
        more = {"next": f"{request.path}?cursor=at%3D{start + 2}"} if start + 2 < len(rows) else {}
        return Response({"results": rows[start : start + 2], "_links": {"base": SITE, **more}})

    def _page(self, page, query):
        storage = {"storage": {"representation": "storage", "value": page.storage}}
        return {
            "id": page.id,
            "status": page.status,
            "title": page.title,
            "spaceId": self.spaces[page.space],
            "parentId": page.parent,
            "parentType": page.parent and self.contents[page.parent].type,
            "version": {"number": page.version, "createdAt": "2026-03-01T09:30:00.000Z"},
            "body": storage if query.get("body-format") == "storage" else {},
            "_links": {"webui": f"/spaces/{page.space}/pages/{page.id}/{quote_plus(page.title)}"},
        }
