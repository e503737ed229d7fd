"""A stand-in for Stripe's customers, subscriptions, charges and refunds. Use it as `with Stripe() as stripe`."""

import json
import threading
import time
from copy import deepcopy
from itertools import count
from urllib.parse import parse_qsl

from tests.rig.knowledge_service import KnowledgeService
from tests.rig.standin import Response


class Stripe(KnowledgeService):
    token_env = "STRIPE_KEY"

    def __init__(self, page_size=100):
        self.page_size = page_size
        self.customers, self.subscriptions, self.charges, self.refunds = [], [], [], []
        self.refund_status = "succeeded"
        self.unindexed = set()
        """The ids of customers that a search does not find yet."""
        self.keys = {}
        """The form and the answer of each idempotency key. Clear it to let a day pass."""
        self.lose = 0
        """How many of the next refunds are made and never answered."""
        self._numbers, self._lock = count(1), threading.Lock()

    def table(self, kind="stripe", **settings):
        return {"kind": kind, "api_key_env": self.token_env, "base_url": self.url, **settings}

    def customer(self, email, **fields):
        return self._add(self.customers, "cus", email=email, **{"name": None, **fields})

    def subscribe(self, customer, price, product="prod_other", lookup_key=None, **fields):
        item = {"id": "si_1", "price": {"id": price, "product": product, "lookup_key": lookup_key}}
        usual = {"status": "active", "trial_end": None, "items": {"data": [item], "has_more": False}}
        return self._add(self.subscriptions, "sub", customer=customer["id"], **usual | fields)

    def charge(self, customer, amount, **fields):
        usual = {"currency": "usd", "status": "succeeded", "created": int(time.time()), "description": "Team Library"}
        usual |= {"amount": amount, "amount_captured": amount, "amount_refunded": 0, "disputed": False}
        return self._add(self.charges, "ch", customer=customer and customer["id"], **usual | fields)

    def answer(self, request, authorised):
        if not authorised:
            return error(401, message=f"Invalid API Key provided: {request.headers.get('authorization')}")
        query = request.query
        match request.method, *request.path.removeprefix("/v1/").split("/"):
            case "GET", "customers":
                return self._list(self.customers, query, "email")
            case "GET", "customers", "search":
                sought = json.loads(query["query"].removeprefix("email:")).lower()
                indexed = [one for one in self.customers if one["id"] not in self.unindexed]
                return self._list([one for one in indexed if sought in one["email"].lower()], query)
            case "GET", "subscriptions":
                shown = [one for one in self.subscriptions if query.get("status") or one["status"] != "canceled"]
                return self._list(shown, query, "customer")
            case "GET", "charges":
                return self._list(self.charges, query, "customer")
            case "GET", "charges", name if charge := _find(self.charges, name):
                expanded = {"customer": _find(self.customers, charge["customer"])} if "expand[]" in query else {}
                return Response(charge | expanded)
            case "GET", "refunds":
                return self._list(self.refunds, query, "charge")
            case "POST", "refunds":
                with self._lock:
                    return self._once(request.headers["idempotency-key"], dict(parse_qsl(request.body.decode())))
        return error(404, code="resource_missing")

    def _once(self, key, form):
        if key in self.keys:
            first, response = self.keys[key]
            return response if form == first else error(400, type="idempotency_error")
        charge = _find(self.charges, form["charge"])
        left = charge["amount_captured"] - charge["amount_refunded"]
        if (amount := int(form.get("amount", left))) > left:
            return error(400, code="amount_too_large" if left else "charge_already_refunded")
        metadata = {name[9:-1]: value for name, value in form.items() if name.startswith("metadata[")}
        made = {"charge": charge["id"], "amount": amount, "reason": form.get("reason"), "metadata": metadata}
        refund = self._add(self.refunds, "re", status=self.refund_status, **made)
        if self.refund_status not in ("failed", "canceled"):
            charge["amount_refunded"] += amount
        self.keys[key] = form, Response(deepcopy(refund))
        if self.lose:
            self.lose -= 1
            return None
        return Response(refund)

    def _add(self, objects, prefix, **fields):
        objects.append({"id": f"{prefix}_{next(self._numbers)}", **fields})
        return objects[-1]

    def _list(self, objects, query, field=None):
        found = [one for one in reversed(objects) if field not in query or one[field] == query[field]]
        if after := query.get("starting_after"):
            found = found[found.index(_find(found, after)) + 1 :]
        size = min(int(query.get("limit", 10)), self.page_size)
        return Response({"object": "list", "data": found[:size], "has_more": len(found) > size})


def error(status, **fields):
    return Response({"error": {"type": "invalid_request_error", **fields}}, status)


def _find(objects, name):
    return next((one for one in objects if one["id"] == name), None)
