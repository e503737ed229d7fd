"""A stand-in for Notion's API."""

import hmac
import json
from datetime import UTC, datetime, timedelta
from itertools import count
from uuid import UUID

from tests.rig.knowledge_service import KnowledgeService
from tests.rig.standin import Response


class Notion(KnowledgeService):
    token_env = "NOTION_TOKEN"

    def __init__(self, page_size=2):
        self.page_size = page_size
        self.pages, self.databases, self.rows, self.blocks, self.bodies = {}, {}, {}, {}, {}
        self.unshared, self.incomplete = set(), set()
        self.roots = []
        self._numbers = count(1)

    def table(self, **settings):
        fixed = {"name": "notion", "kind": "notion", "token_env": self.token_env, "base_url": self.url}
        return {**fixed, "roots": self.roots, "requests_per_second": 10_000, **settings}

    def page(self, title, markdown="", under=None, **columns):
        """Gives its id. `under` is a page, a block or a database. With none, the page is a root."""
        name = self._new("child_page", under)
        properties = {"Name": _text("title", title), **{key: _text("rich_text", cell) for key, cell in columns.items()}}
        link = f"https://www.notion.so/{name.replace('-', '')}"
        self.pages[name] = {"object": "page", "id": name, "url": link, "public_url": None, "properties": properties}
        self.edit(name, markdown)
        if under in self.pages:
            self.bodies[under]["markdown"] += f'\n<page url="{link}">{title}</page>'
        return name

    def database(self, under=None):
        name, table = self._new("child_database", under), str(UUID(int=next(self._numbers)))
        self.databases[name] = {"object": "database", "id": name, "data_sources": [{"id": table, "name": "Table"}]}
        self.rows[table] = []
        return name

    def block(self, kind, under, markdown="", **fields):
        name = self._new(kind, under, **fields)
        self.edit(name, markdown)
        return name

    def edit(self, name, markdown, unknown=()):
        body = {"markdown": markdown, "truncated": bool(unknown), "unknown_block_ids": list(unknown)}
        self.bodies[name] = {"object": "page_markdown", "id": name, **body}
        if name in self.pages:
            moment = datetime(2025, 1, 1, tzinfo=UTC) + timedelta(minutes=next(self._numbers))
            self.pages[name]["last_edited_time"] = moment.isoformat()

    def data_source(self, database):
        return self.databases[database]["data_sources"][0]["id"]

    @staticmethod
    def webhook(secret, kind="page.content_updated"):
        body = json.dumps({"type": kind}).encode()
        return body, {"x-notion-signature": f"sha256={hmac.new(secret.encode(), body, 'sha256').hexdigest()}"}

    def answer(self, request, authorised):
        if not authorised:
            return _error(401, "unauthorized")
        if request.headers.get("notion-version") != "2026-03-11":
            return _error(400, "missing_version")
        _, _, kind, name, *rest = [*request.path.split("/"), ""]
        match request.method, kind, rest[0]:
            case _ if name in self.unshared:
                pass
            case "GET", "pages", "" if name in self.pages:
                return Response(self.pages[name])
            case "GET", "pages", "" if name in self.databases:
                return _error(400, "validation_error")
            case "GET", "pages", "markdown" if name in self.bodies:
                return Response(self.bodies[name])
            case "GET", "databases", "" if name in self.databases:
                return Response(self.databases[name])
            case "GET", "blocks", "children" if name in self.blocks:
                children = [{**block, "has_children": bool(self.blocks[block["id"]])} for block in self.blocks[name]]
                return self._list(name, children, request.query)
            case "POST", "data_sources", "query" if name in self.rows:
                return self._list(name, [self.pages[row] for row in self.rows[name] if row in self.pages], request.json)
        return _error(404, "object_not_found")

    def _new(self, kind, under, **fields):
        name = str(UUID(int=next(self._numbers)))
        self.blocks[name] = []
        if under in self.databases:
            self.rows[self.data_source(under)].append(name)
        elif under:
            self.blocks[under].append({"object": "block", "id": name, "type": kind, kind: fields})
        else:
            self.roots.append(name)
        return name

    def _list(self, name, results, asked):
        results = [result for result in results if result["id"] not in self.unshared]
        start = int(asked.get("start_cursor", 0))
        more = (end := start + self.page_size) < len(results)
        cut = {"request_status": {"type": "incomplete"}} if name in self.incomplete and not more else {}
        paging = {"has_more": more, "next_cursor": str(end) if more else None}
        return Response({"object": "list", "results": results[start:end], **paging, **cut})


def _text(kind, text):
    return {"type": kind, kind: [{"type": "text", "plain_text": text}]}


def _error(status, code):
    return Response({"object": "error", "status": status, "code": code, "message": code}, status)
