"""The order in which channels are read, so that a sync at one request a minute still gets on."""

import asyncio
import random
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, field

from domain.errors import Refused
from domain.listings import Entry, Failed, Gone, Known, Skipped, Unchanged
from domain.sources.slack import SlackSource
from integrations.sources.slack.api import Channel, Declined, Post, Slack
from integrations.sources.slack.threads import Thread

_DAY_SECONDS = 86_400


@dataclass
class History:
    source: SlackSource
    slack: Slack
    workspace: str
    known: Known
    _seen: set[str] = field(default_factory=set)
    _closed: dict[str, Refused] = field(default_factory=dict)
    _quiet: list[Thread] = field(default_factory=list)
    """Threads that look as they did. An edited reply does not show in a channel's history."""

    async def entries(self) -> AsyncIterator[Entry]:
        channels: list[Channel] = []
        for name in dict.fromkeys([*self.source.channels, *self.source.private_channels]):
            for entry in await self._admit(name, channels):
                yield entry
        start = f"{max(0, time.time() - self.source.days * _DAY_SECONDS):.6f}"
        reached = {channel.id: min(self._held(channel.id), key=float, default=start) for channel in channels}
        # History comes newest first. What lies beyond the index is read first, or a sync that is
        # cut short every time would never get there.
        older = [(channel, start, reached[channel.id]) for channel in channels]
        newer = [(channel, max(start, reached[channel.id], key=float), None) for channel in channels]
        newer.sort(key=lambda span: bool(self._held(span[0].id)))
        for channel, oldest, latest in [*older, *newer]:
            if channel.id not in self._closed and (latest is None or float(latest) > float(oldest)):
                async for entry in self._span(channel, oldest, latest):
                    yield entry
        async for entry in self._recheck():
            yield entry
        if self._closed:
            raise Refused(" ".join(f"{name}: {why}" for name, why in self._closed.items()), permanent=True)

    async def _admit(self, name: str, channels: list[Channel]) -> list[Entry]:
        try:
            channel = await self.slack.channel(name)
        except Declined as error:
            return [*self._close(name, error)]
        if channel.is_private and name not in self.source.private_channels:
            why = "The channel is private. To read it for staff, name it in `private_channels`."
            return [*self._gone(name), Skipped(name, why)]
        channels.append(channel)
        return []

    async def _span(self, channel: Channel, oldest: str, latest: str | None) -> AsyncIterator[Entry]:
        bounds = {"oldest": oldest, "latest": latest} if latest else {"oldest": oldest, "inclusive": "true"}
        try:
            async for post in self.slack.posts("conversations.history", channel=channel.id, **bounds):
                thread = Thread(self.source, self.workspace, channel, post)
                if thread.id in self._seen or post.thread_ts not in (None, post.ts):
                    continue
                self._seen.add(thread.id)
                if post.reply_count and thread.looks_like(self.known.get(thread.id)):
                    self._quiet.append(thread)
                else:
                    yield await self._read(thread)
            # The whole channel is listed by now, so its deletions need not wait for the other channels.
            ending = [] if latest else [gone for gone in self._gone(channel.id) if gone.document not in self._seen]
        except Declined as error:
            ending = self._close(channel.id, error)
        for entry in ending:
            yield entry

    async def _recheck(self) -> AsyncIterator[Entry]:
        """Today's threads first. The others take turns by chance, so that each is reached in the end."""
        random.shuffle(self._quiet)
        self._quiet.sort(key=lambda thread: time.time() - thread.active_at > _DAY_SECONDS)
        deadline = time.monotonic() + self.source.recheck_minutes * 60
        for thread in self._quiet:
            if thread.channel.id in self._closed:
                continue
            entries: list[Entry] = [Unchanged(thread.id)]
            try:
                if time.monotonic() < deadline:
                    entries = [await self._read(thread)]
            except Refused as error:
                if isinstance(error, Declined) and error.closes_channel:
                    entries = [*self._close(thread.channel.id, error)]
                else:
                    entries, deadline = [Failed(thread.id, str(error))], 0
            for entry in entries:
                yield entry

    async def _read(self, thread: Thread) -> Entry:
        posts: list[Post] = [thread.first]
        if thread.first.reply_count:
            replies = self.slack.posts("conversations.replies", channel=thread.channel.id, ts=thread.first.ts)
            try:
                # Every page of replies repeats the first message.
                posts = list({post.ts: post async for post in replies}.values())
            except Refused as error:
                if isinstance(error, Declined) and error.code == "thread_not_found":
                    return Gone(thread.id)
                if error.permanent or error.retry_after is not None:
                    raise
                return Failed(thread.id, str(error))
        return await asyncio.to_thread(thread.entry, posts, self.known.get(thread.id))

    def _close(self, channel: str, error: Declined) -> list[Gone]:
        if not error.closes_channel:
            raise error
        self._closed[channel] = error
        return self._gone(channel)

    def _gone(self, channel: str) -> list[Gone]:
        return [Gone(document) for document in {*self.known, *self._seen} if document.startswith(f"{channel}/")]

    def _held(self, channel: str) -> list[str]:
        """The times of the channel's documents in the index."""
        return [document.partition("/")[2] for document in self.known if document.startswith(f"{channel}/")]
