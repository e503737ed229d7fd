"""Commands that make and apply tenant folders, and search what they hold."""

import asyncio
from pathlib import Path

import click

from deskhand.cli import options
from deskhand.cli.connection import at_desk, servers
from deskhand.cli.output import inset, say, say_json, warn


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--template", type=click.Choice(["saas"]), default="saas", show_default=True)
@click.option(
    "--knowledge",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="Your own folder of Markdown, in place of the sample articles.",
)
def init(folder: Path, template: str, knowledge: Path | None) -> None:
    """Write a commented tenant folder, in shadow mode."""
    from deskhand.starters import write_template

    tenant = write_template(template, folder, knowledge)
    say(f"Wrote {folder / 'tenant.toml'} for the tenant `{tenant}`. Next:")
    say(inset(f'deskhand apply {folder}\ndeskhand ask {tenant} "A question that your articles answer"'))


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Check the folder and store nothing.")
def apply(folder: Path, dry_run: bool) -> None:
    """Store a tenant folder as its next version, and index its knowledge."""
    apply_folder(folder, dry_run=dry_run)


def apply_folder(path: Path, *, dry_run: bool = False) -> None:
    from deskhand import tenant_folder
    from integrations.environment import cache
    from retrieval.encoders import Encoder
    from store.database import open_database

    folder = tenant_folder.check(path, lambda problem: warn(f"Warning: {problem}"))
    settings, accounts = folder.settings, len(folder.accounts)
    if dry_run:
        documents = sum(folder.sizes.values())
        return say(f"`{settings.id}` is valid: {documents} documents, {accounts} accounts. Nothing was stored.")
    found = servers()
    found.check_database()

    async def run() -> None:
        async with open_database(found.database_url) as database:
            version, indexed = await tenant_folder.apply(folder, database, Encoder(cache()))
        say(f"Applied `{settings.id}` as version {version}, in {settings.mode} mode, with {accounts} accounts.")
        for name, one in indexed.items():
            say(inset(f"{name}: {one.documents} documents ({one.changed} new or changed, {one.removed} removed)"))

    return asyncio.run(run())


@click.command()
@options.tenant
@click.argument("query", type=options.TEXT)
@options.sender
@click.option("--staff", is_flag=True, help="Search everything, staff-only documents included.")
@options.as_json
def search(tenant: str, query: str, sender: str | None, staff: bool, as_json: bool) -> None:
    """Show what a reader would retrieve."""
    from deskhand.desk import Desk
    from domain.access import Reader
    from domain.knowledge import Passage
    from integrations.environment import cache
    from retrieval.encoders import Encoder, Reranker
    from retrieval.search import Search
    from store import tenants

    if sender and staff:
        raise click.UsageError("Give --from or --staff, not both.")
    if not query.strip():
        raise click.UsageError("The query is empty.")

    async def run(desk: Desk) -> list[Passage]:
        async with desk.database.tenant(tenant) as tx:
            await tenants.load(tx)
            reader = Reader(staff=True) if staff else Reader.holding(await tenants.account(tx, sender))
        return await Search(desk.database, Encoder(cache()), Reranker(cache()))(tenant, reader, query)

    passages = at_desk(run)
    if as_json:
        return say_json(passages)
    for passage in passages:
        say(f"{passage.score:6.2f}  {passage.document}: {' > '.join((passage.title, *passage.headings))}")
        say(f"{inset(passage.text)}\n")
    return None if passages else say("Nothing that this reader may read.")


COMMANDS = (init, apply, search)
