"""The demo: a starter tenant and a few of its customers."""

import json
from uuid import uuid4

from deskhand.cli.applying import apply_folder
from deskhand.cli.connection import stack
from deskhand.cli.messages import take_turn
from deskhand.cli.output import describe, inset, say
from deskhand.starters import STARTERS


def play() -> None:
    servers = stack().up()
    apply_folder(STARTERS / "demo")
    run = uuid4().hex[:6]
    for line in (STARTERS / "demo" / "messages.jsonl").read_text(encoding="utf-8").splitlines():
        message = json.loads(line)
        if "conversation" in message:
            message["conversation"] += f"-{run}"
        day = message.get("sent_at", "")[:10]
        say(f"\n{message['from']} writes{f' on {day}' if day else ''}:\n{inset(message['body'])}")
        # Only a shadow message can be dated.
        say(describe(take_turn("demo", message, shadow=bool(day))))
    places = {
        "Temporal UI": servers.temporal_ui,
        "API": f"{stack().status()['api_url']}/openapi.json",
        "Chat": "deskhand chat demo --from ana@example.com",
        "Escalations": "deskhand escalations demo",
        "Your own": "deskhand init acme --knowledge path/to/markdown",
        "Stop": "deskhand down",
    }
    say("\nDeskhand is still running.")
    say("\n".join(f"  {name:<12} {place}" for name, place in places.items() if place))
