"""A public help site as a source of documents."""

from collections.abc import AsyncIterator, Mapping

import httpx2
from standardwebhooks.webhooks import EmptyWebhookSecretError, Webhook, WebhookVerificationError

from domain.errors import Unavailable
from domain.listings import Entry, Known
from domain.sources.site import SiteSource
from integrations.sources.notices import Notice
from integrations.sources.site.listing import listing


def read(source: SiteSource, http: httpx2.AsyncClient, known: Known) -> AsyncIterator[Entry]:
    return listing(source, http, known)


def notice(secret: str, body: bytes, headers: Mapping[str, str]) -> Notice | None:
    try:
        webhook = Webhook(secret)
    except (ValueError, EmptyWebhookSecretError):
        raise Unavailable("The secret of a site's webhook must be `whsec_` followed by base64.") from None
    try:
        webhook.verify(body, dict(headers), json_parse=False)
    except WebhookVerificationError:
        return None
    return Notice()
