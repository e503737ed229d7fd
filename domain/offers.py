"""Replies in fixed words."""

from domain.settings import Settings
from domain.wording import wording


def upgrade_offer(settings: Settings) -> str:
    return str(wording("domain", "replies")["upgrade"]).format(url=settings.upgrade_url)
