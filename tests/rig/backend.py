"""A stand-in for a tenant's signed endpoint. Serve it with `with serving(backend) as server`."""

import threading

from standardwebhooks.webhooks import Webhook, WebhookVerificationError

from tests.rig.standin import Response
from tests.rig.tenant import SECRET


class Backend:
    """Its secret must be in the environment as APP_SECRET."""

    def __init__(self):
        self.accounts = {}
        """By sender."""
        self.results = {}
        """By tool."""
        self.performed = {}
        """Each action that was carried out, by its key."""
        self.lose = 0
        """How many of the next requests are carried out and never answered."""
        self.answering = threading.Event()
        """Cleared, it makes every request hang until it is set again."""
        self.answering.set()

    @staticmethod
    def table(url):
        return {"kind": "http", "url": f"{url}/deskhand", "secret_env": "APP_SECRET"}

    def __call__(self, request):
        try:
            event = Webhook(SECRET).verify(request.body, request.headers)
        except WebhookVerificationError:
            return Response(status=401)
        self.answering.wait(120)
        response = Response(self._answer(event, request.headers["webhook-id"]))
        if self.lose:
            self.lose -= 1
            return None
        return response

    def _answer(self, event, key):
        match event["type"]:
            case "account.look_up":
                return {"account": self.accounts.get(event["sender"])}
            case "tool.call":
                return {"results": self.results.get(event["tool"], [])}
            case "action.perform":
                self.performed.setdefault(key, event)
                return {"reference": f"job-{list(self.performed).index(key) + 1}"}
