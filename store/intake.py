"""Storing a message once, however often it is delivered."""

from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import uuid4
from zoneinfo import ZoneInfo

from domain.accounts import canonical_address
from domain.conversations import Conversation
from domain.messages import Author, Message
from domain.outcomes import Reason
from domain.quoting import new_words
from domain.text import abridge
from store import conversations, turns
from store.database import Transaction

# The steps read no more of a message than this, which bounds the time that a long one can take.
_EXCERPT_CHARACTERS = 4000


@dataclass(frozen=True)
class Accepted:
    conversation: Conversation
    number: int
    name: str
    author: Author


async def accept(
    tx: Transaction,
    message: Message,
    scope: str,
    *,
    timezone: str,
    hurry: bool,
    file: str | None = None,
    answered: bool = False,
) -> Accepted:
    """A message that was `answered` elsewhere is only history."""
    name = message.id or str(uuid4())
    await tx.lock(f"message {scope} {name}")
    if earlier := await tx.first(
        """SELECT conversation, number, author FROM messages
           WHERE tenant = %(tenant)s AND scope = %(scope)s AND name = %(name)s""",
        scope=scope,
        name=name,
    ):
        conversation = await conversations.lock(tx, earlier["conversation"])
        return Accepted(conversation, earlier["number"], name, Author(earlier["author"]))
    conversation = await _join(tx, message, scope)
    takeover = message.author is Author.TEAMMATE and not conversation.replayed
    if takeover:
        await conversations.set_taken_over(tx, conversation.id, True)
    if held := await turns.held(tx, conversation.id):
        await turns.withdraw(tx, held, Reason.TAKEN_OVER if takeover else Reason.NEWER_MESSAGE)
    sent_at, theirs = message.sent_at or datetime.now(UTC), message.author is Author.CUSTOMER
    row = await tx.one(
        """INSERT INTO messages (tenant, conversation, scope, name, author, sender, verified, customer, subject,
                                 body, excerpt, channel, locale, version, file, hurry, sent_at, received_at,
                                 waiting_since)
           SELECT %(tenant)s, %(conversation)s, %(scope)s, %(name)s, %(author)s, %(sender)s, %(verified)s,
                  %(customer)s, %(subject)s, %(body)s, %(excerpt)s, %(channel)s, %(locale)s, %(product_version)s,
                  %(file)s, %(hurry)s, %(sent_at)s, moment, CASE WHEN %(owed)s THEN moment END
           FROM clock_timestamp() AS moment
           RETURNING number""",
        **message.model_dump(mode="json", exclude={"id", "conversation", "sent_at"}),
        conversation=conversation.id,
        scope=scope,
        name=name,
        excerpt=abridge(new_words(message.body), _EXCERPT_CHARACTERS),
        customer=canonical_address(message.sender) if message.sender and message.verified and theirs else None,
        file=file,
        hurry=hurry,
        sent_at=sent_at.replace(tzinfo=sent_at.tzinfo or ZoneInfo(timezone)),
        owed=theirs and not answered,
    )
    return Accepted(conversation, row["number"], name, message.author)


async def _join(tx: Transaction, message: Message, scope: str) -> Conversation:
    """Finds or starts the conversation, and locks it. Replies go to the channel that the customer last named."""
    internal = uuid4()
    row = await tx.one(
        """INSERT INTO conversations (tenant, id, scope, name, channel)
           VALUES (%(tenant)s, %(id)s, %(scope)s, %(name)s, %(channel)s)
           ON CONFLICT (tenant, name, scope) DO UPDATE SET channel = coalesce(excluded.channel, conversations.channel)
           RETURNING *""",
        id=internal,
        scope=scope,
        name=message.conversation or str(internal),
        channel=message.channel if message.author is Author.CUSTOMER else None,
    )
    return Conversation(**row)
