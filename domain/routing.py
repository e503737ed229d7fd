"""Who gets a message: the agent, a person or nobody."""

from dataclasses import dataclass

from domain.outcomes import Reason, Staff
from domain.settings import Route, Settings
from domain.triage import Category, Classification, Signal

_UNANSWERED: dict[str, Route] = {
    Category.SYSTEM: Route.SILENCE,
    Category.SPAM: Route.SILENCE,
    Category.RESOLVED: Route.SILENCE,
    Category.FAN_MAIL: Route.ESCALATE_INSTRUCTOR,
}
STAFF = {
    Route.ESCALATE_HUMAN: Staff.HUMAN,
    Route.ESCALATE_INSTRUCTOR: Staff.INSTRUCTOR,
    Route.ESCALATE_URGENT: Staff.URGENT,
}


@dataclass(frozen=True)
class Decision:
    route: Route
    reason: Reason


def decide(message: Classification, settings: Settings, *, taken_over: bool) -> Decision:
    if Signal.AUTOMATED in message.signals:
        return Decision(Route.SILENCE, Reason.AUTOMATED)
    if taken_over:
        return Decision(Route.SILENCE, Reason.TAKEN_OVER)
    if Signal.ANGRY in message.signals:
        return Decision(Route.ESCALATE_URGENT, Reason.ANGRY)
    if Signal.WANTS_PERSON in message.signals:
        return Decision(Route.ESCALATE_HUMAN, Reason.WANTS_PERSON)
    if message.confidence < settings.routing.min_confidence:
        return Decision(Route.ESCALATE_HUMAN, Reason.LOW_CONFIDENCE)
    return Decision(_by_category(message.category, settings), Reason.CATEGORY)


def _by_category(category: str, settings: Settings) -> Route:
    routes = _UNANSWERED | {str(name): route for name, route in settings.routing.categories.items()}
    route = routes.get(category, Route.RESPOND if category.startswith("support_") else Route.ESCALATE_HUMAN)
    if route is Route.ESCALATE_INSTRUCTOR and settings.instructor is None:
        return Route.ESCALATE_HUMAN
    return route
