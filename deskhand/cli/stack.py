"""Commands that run servers."""

import asyncio
import logging
import signal
from typing import Any

import click

from deskhand.cli import options
from deskhand.cli.connection import servers, stack
from deskhand.cli.output import say, say_json


@click.command()
def demo() -> None:
    """Start everything and play some sample conversations."""
    from deskhand.cli.demo import play

    play()


@click.command()
@click.option("--workers", type=click.IntRange(0, 64), help="How many workers to keep. The home remembers it.")
def up(workers: int | None) -> None:
    """Start the embedded stack, or whatever of it has died."""
    stack().up(workers=workers)
    _say_status(stack().status())


@click.command()
def down() -> None:
    """Stop the embedded stack. Its data is kept."""
    stack().down()
    say("Stopped.")


@click.command()
@options.as_json
def status(as_json: bool) -> None:
    """Show what is running, and where."""
    (say_json if as_json else _say_status)(stack().status())


@click.command()
def worker() -> None:
    """Run a member of the fleet in the foreground."""
    from store.database import open_database
    from workers.cluster import connect, prepare_namespace
    from workers.dependencies import Models
    from workers.fleet import working

    _log_to_stderr()
    found = servers(fleet=False)
    found.check_database(patience=20)
    models = Models.load()

    async def run() -> None:
        client = await connect(found.temporal_address, patience=20)
        await prepare_namespace(client)
        stopped = asyncio.Event()
        for number in signal.SIGTERM, signal.SIGINT:
            asyncio.get_running_loop().add_signal_handler(number, stopped.set)
        async with open_database(found.database_url) as database, working(client, database, models):
            logging.getLogger("deskhand").info("Taking work in the namespace %s", client.namespace)
            await stopped.wait()

    asyncio.run(run())


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
def serve(host: str, port: int) -> None:
    """Run the HTTP server in the foreground."""
    import uvicorn

    from deskhand.web.app import create_app

    _log_to_stderr()
    found = servers(fleet=False)
    found.check_database(patience=20)
    # No access log, because a path can hold a customer's address.
    uvicorn.run(create_app(found), host=host, port=port, access_log=False, timeout_graceful_shutdown=5)


@click.command()
def migrate() -> None:
    """Bring the database's schema up to date."""
    from deskhand.servers import own_database_url
    from store import schema

    applied = schema.migrate(own_database_url() or servers(fleet=False).admin_url)
    say("\n".join([*(f"Applied {name}" for name in applied), "The schema is up to date."]))


def _say_status(status: dict[str, Any]) -> None:
    pids = status["pids"]
    rows = {
        "Home": status["home"],
        "API": status["api_url"],
        "Temporal": status["temporal_address"],
        "Temporal UI": status["temporal_ui"],
        "Postgres": pids["postgres"] and "running (`deskhand status --json` has its URL)",
        "Workers": len(pids["workers"]),
    }
    say("\n".join(f"{name:<12} {value or 'not running'}" for name, value in rows.items()))


def _log_to_stderr() -> None:
    logging.basicConfig(format="%(asctime)s %(levelname)s %(name)s: %(message)s")
    logging.getLogger("deskhand").setLevel(logging.INFO)
    # `workers.supervision` has already logged each failed activity, without its text.
    logging.getLogger("temporalio.activity").setLevel(logging.ERROR)


COMMANDS = (demo, up, down, status, worker, serve, migrate)
