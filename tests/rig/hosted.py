"""The hosted engine on a real database, with turns and briefs made by hand."""

from dataclasses import dataclass
from uuid import uuid4

from domain.accounts import Account, Purchase
from domain.conversations import Conversation
from domain.drafts import Brief
from domain.knowledge import Passage
from domain.settings import parse_settings
from domain.turns import Turn
from store import tenants
from tests.rig.providers import saying

QUESTION = "How do I download my invoice?"
SAID = "Your invoices are under Purchases."
HONEST = saying(SAID, citing="under Purchases")
ANA = Account(
    addresses=("ana@example.com",),
    name="Ana Ruiz",
    plan="solo",
    roles=("admin",),
    purchases=(Purchase(product="Generics in Depth", amount="149.00", id="ch_123"),),
    details={"trial_ends_on": "2026-03-01", "risk_score": "high"},
)


def passage(title, text, **fields):
    name = title.lower()
    place = {"source": "help", "document": f"{name}.md", "url": f"https://help.example/{name}"}
    return Passage(**{**place, "title": title, "text": text, "score": 1, **fields})


INVOICES = passage("Invoices", "Invoices are under Purchases.")
RECEIPTS = passage("Receipts", "A receipt is sent by email.")


def brief(question=QUESTION, **fields):
    return Brief(**{"question": question, "passages": (INVOICES, RECEIPTS), **fields})


@dataclass
class Bench:
    database: object
    engine: object
    id: str
    settings: object = None
    version: int = 0

    async def apply(self, settings=None, **models):
        self.settings = parse_settings({"id": self.id, "name": "Typecraft", "models": models, **(settings or {})})
        async with self.database.tenant(self.id) as tx:
            self.version = await tenants.next_version(tx)
            await tenants.put_version(tx, self.version, self.settings, [])
        return self

    async def turn(self, scope="live"):
        """The first of a new conversation."""
        async with self.database.tenant(self.id) as tx:
            conversation = await tx.one(
                "INSERT INTO conversations (tenant, scope, name) VALUES (%(tenant)s, %(scope)s, %(name)s) RETURNING *",
                scope=scope,
                name=uuid4().hex,
            )
            turn = await tx.one(
                """INSERT INTO turns (tenant, conversation, tenant_version, mode, messages)
                   VALUES (%(tenant)s, %(conversation)s, %(version)s, 'auto', '{}') RETURNING id""",
                conversation=conversation["id"],
                version=self.version,
            )
        return Turn.model_construct(**turn, conversation=Conversation(**conversation), settings=self.settings)

    async def write(self, given=None, engine="needle", turn=None):
        return await self.engine.write(turn or await self.turn(), engine, given or brief())

    async def answer(self, given=None, engine="needle", scope="live"):
        """Writes, and has the draft remembered as if it had passed."""
        turn, given = await self.turn(scope), given or brief()
        draft = await self.write(given, engine, turn)
        await self.engine.remember(turn, given, draft)
        return draft

    async def usage(self):
        async with self.database.tenant(self.id) as tx:
            return await tx.rows("SELECT * FROM usage ORDER BY called_at")

    async def execute(self, sql, **values):
        async with self.database.tenant(self.id) as tx:
            return await tx.execute(sql, **values)
