"""A stand-in for a help site. Serve it with `with serving(site) as server`."""

import hashlib
import json
from datetime import UTC, datetime

from standardwebhooks.webhooks import Webhook

from tests.rig.standin import Response

HTML = {"content-type": "text/html; charset=utf-8"}


def html(title, body="", links=(), head=""):
    menu = "".join(f'<a href="{link}">Page {number}</a>' for number, link in enumerate(links))
    return (
        f'<!doctype html><html lang="en"><head><title>{title} | Help</title>{head}</head>'
        f"<body><nav>{menu}</nav><main><h1>{title}</h1>{body}</main></body></html>"
    )


def redirect(location):
    return Response(status=301, headers={"location": location})


def sitemap(*entries, index=False):
    """An entry is an address, or an address and its `lastmod`."""
    root, tag = ("sitemapindex", "sitemap") if index else ("urlset", "url")
    rows = "".join(
        f"<{tag}><loc>{entry}</loc></{tag}>"
        if isinstance(entry, str)
        else f"<{tag}><loc>{entry[0]}</loc><lastmod>{entry[1]}</lastmod></{tag}>"
        for entry in entries
    )
    body = f'<?xml version="1.0"?><{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{rows}</{root}>'
    return Response(body.encode(), headers={"content-type": "application/xml"})


class Site:
    """`pages` holds, by path, HTML (served with an ETag), a Response, or a function from a request to either."""

    def __init__(self):
        self.pages = {}
        self.limited = 0
        """How many of the next requests get a 429."""
        self.sent = []
        """The paths of the HTML that was sent in full."""

    def article(self, path, title, text=None, links=(), head=""):
        self.pages[path] = html(title, f"<p>{text or f'This explains {title}.'}</p>", links, head)

    def category(self, path, *links):
        items = "".join(f'<li><a href="{link}">Read article {number}</a></li>' for number, link in enumerate(links))
        self.pages[path] = html(f"Category {path}", f"<ul>{items}</ul>")

    def table(self, url, **settings):
        return {"name": "site", "kind": "site", "url": url, "pause_seconds": 0, **settings}

    def webhook(self, secret):
        """The body and headers of a notice."""
        body, now = json.dumps({"type": "site.published"}), datetime.now(UTC)
        return body.encode(), {
            "webhook-id": "publish-1",
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(secret).sign("publish-1", now, body),
        }

    def __call__(self, request):
        if self.limited:
            self.limited -= 1
            return Response(status=429, headers={"retry-after": 0})
        page = self.pages.get(request.path, Response(status=404))
        page = page(request) if callable(page) else page
        if not isinstance(page, str):
            return page
        etag = f'"{hashlib.sha256(page.encode()).hexdigest()[:16]}"'
        if request.headers.get("if-none-match") == etag:
            return Response(status=304)
        self.sent.append(request.path)
        return Response(page, headers={**HTML, "etag": etag})
