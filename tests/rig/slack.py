"""A stand-in for the reading methods of Slack's API."""

import hmac
import json
import time
from itertools import count

from tests.rig.knowledge_service import KnowledgeService
from tests.rig.standin import Response

CHANNEL = "C0SUPPORT"


class Slack(KnowledgeService):
    token_env = "SLACK_TOKEN"

    def __init__(self, page_size=2):
        self.page_size = page_size
        self.channels, self.messages = {}, {}
        self.allowance = None
        """How many more requests for messages it answers before it asks for an hour's wait."""
        self._numbers = count(1)
        self._now = int(time.time())
        self.channel(CHANNEL)

    def table(self, **settings):
        fixed = {"name": "slack", "kind": "slack", "token_env": self.token_env, "base_url": f"{self.url}/api"}
        return {**fixed, "channels": list(self.channels), **settings}

    def channel(self, name, **fields):
        self.channels[name] = {"id": name, "is_private": False, "is_member": True, **fields}
        self.messages.setdefault(name, {})

    def post(self, text, *replies, channel=CHANNEL, days_ago=0, **fields):
        """Gives the id of the document that it would be."""
        ts = f"{self._now - 60 - days_ago * 86_400}.{next(self._numbers):06}"
        self.messages[channel][ts] = {"type": "message", "ts": ts, "user": "U0ANA", "text": text, **fields}
        for reply in replies:
            self.reply(f"{channel}/{ts}", reply)
        return f"{channel}/{ts}"

    def reply(self, thread, text, **fields):
        channel, ts = thread.split("/")
        return self.post(text, channel=channel, thread_ts=ts, **fields)

    def edit(self, message, text):
        channel, ts = message.split("/")
        self.messages[channel][ts]["text"] = text

    def delete(self, message):
        channel, ts = message.split("/")
        if self._replies(channel, ts):
            self.messages[channel][ts] |= {"subtype": "tombstone", "text": "This message was deleted."}
        else:
            del self.messages[channel][ts]

    @staticmethod
    def webhook(secret, event=None, age=0):
        body, sent = json.dumps(event or {"type": "event_callback"}).encode(), str(int(time.time() - age))
        signature = hmac.new(secret.encode(), f"v0:{sent}:".encode() + body, "sha256").hexdigest()
        return body, {"x-slack-request-timestamp": sent, "x-slack-signature": f"v0={signature}"}

    def answer(self, request, authorised):
        method, query = request.path.removeprefix("/api/"), request.query
        if not authorised:
            return declined("invalid_auth")
        if method == "auth.test":
            who = {"team": "Acme", "team_id": "T0ACME", "user": "deskhand", "user_id": "U0DESK"}
            return Response({"ok": True, "url": "https://acme.slack.example/", **who})
        if (channel := query["channel"]) not in self.channels:
            return declined("channel_not_found")
        if method == "conversations.info":
            return Response({"ok": True, "channel": self.channels[channel]})
        if not self.channels[channel]["is_member"]:
            return declined("not_in_channel")
        if self.allowance is not None:
            self.allowance -= 1
            if self.allowance < 0:
                return Response({"ok": False, "error": "ratelimited"}, 429, {"retry-after": 3600})
        if method == "conversations.history":
            return self._page([], self._history(channel, query), query)
        if query["ts"] not in self.messages[channel]:
            return declined("thread_not_found")
        return self._page([self._shown(channel, query["ts"])], self._replies(channel, query["ts"]), query)

    def _history(self, channel, query):
        oldest, latest = query.get("oldest", "0"), query.get("latest", "9")
        return [
            self._shown(channel, ts)
            for ts, message in sorted(self.messages[channel].items(), reverse=True)
            if oldest < ts < latest or (query.get("inclusive") and ts in (oldest, latest))
            if "thread_ts" not in message or message.get("subtype") == "thread_broadcast"
        ]

    def _replies(self, channel, ts):
        return [message for message in self.messages[channel].values() if message.get("thread_ts") == ts]

    def _shown(self, channel, ts):
        replies = self._replies(channel, ts)
        thread = {"thread_ts": ts, "reply_count": len(replies), "latest_reply": replies[-1]["ts"]} if replies else {}
        return {**self.messages[channel][ts], **thread}

    def _page(self, first, messages, query):
        start = int(query.get("cursor", 0))
        more = (end := start + self.page_size) < len(messages)
        cursor = {"response_metadata": {"next_cursor": str(end)}} if more else {}
        return Response({"ok": True, "messages": first + messages[start:end], "has_more": more, **cursor})


def declined(error, **fields):
    return Response({"ok": False, "error": error, **fields})
