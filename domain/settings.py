"""A tenant's settings, as written in `tenant.toml`."""

from difflib import get_close_matches
from enum import StrEnum
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, Field, HttpUrl, StringConstraints, ValidationError, model_validator

from domain.access import Grant, Visibility
from domain.errors import BadInput, complaints
from domain.triage import Category
from domain.values import Value
from domain.wording import wording

# Names appear in URLs, workflow ids and Temporal queries, so they need no escaping anywhere.
Name = Annotated[str, StringConstraints(pattern=r"^[a-z0-9][a-z0-9_-]{0,62}$")]
Probability = Annotated[float, Field(ge=0, le=1)]
Phrase = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
_DAY = 86_400

# Callers on these read the reply from the turn record, so nothing is sent anywhere.
DIRECT_CHANNELS = ("api", "cli")


class Mode(StrEnum):
    SHADOW = "shadow"
    REVIEW = "review"
    AUTO = "auto"


class Route(StrEnum):
    RESPOND = "respond"
    SILENCE = "silence"
    ESCALATE_HUMAN = "escalate_human"
    ESCALATE_INSTRUCTOR = "escalate_instructor"
    ESCALATE_URGENT = "escalate_urgent"


def _known_zone(name: str) -> str:
    try:
        ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise ValueError(f"`{name}` is not a time zone. Use an IANA name, such as Europe/Paris") from None
    return name


class Table(Value):
    """A TOML table that refuses keys which it does not know."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, table: Any) -> Any:
        unknown = [key for key in table if key not in cls.model_fields] if isinstance(table, dict) else []
        if unknown:
            raise ValueError(" ".join(map(cls._suggest, unknown)))
        return table

    @classmethod
    def _suggest(cls, key: str) -> str:
        if nearest := get_close_matches(key.lower(), cls.model_fields, n=1):
            return f"Unknown setting `{key}`. Did you mean `{nearest[0]}`?"
        return f"Unknown setting `{key}`. The settings here are {', '.join(cls.model_fields)}."


class Instructor(Table):
    name: Phrase
    contact: Phrase


class AccountsFile(Table):
    kind: Literal["file"]
    path: str


class FolderSource(Table):
    name: Name
    kind: Literal["folder"]
    path: str
    visibility: Visibility
    plans: tuple[Grant, ...] = ()
    roles: tuple[Grant, ...] = ()
    locale: str | None = None
    version: str | None = None
    url: str | None = None


class WebhookChannel(Table):
    name: Name
    kind: Literal["webhook"]
    url: HttpUrl
    secret_env: Annotated[str, StringConstraints(pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")]


class Routing(Table):
    min_confidence: Probability = 0.5
    categories: dict[Category, Route] = {}  # noqa: RUF012 (pydantic copies defaults)


class Replies(Table):
    attempts: int = Field(3, ge=1, le=10)
    min_confidence: Probability = 0.5
    min_words: int = Field(3, ge=0)
    max_words: int = Field(300, ge=1)
    banned_phrases: tuple[Phrase, ...] = Field(
        default_factory=lambda: tuple(wording("domain", "banned_phrases")["phrases"])
    )


class Timing(Table):
    pause_seconds: float = Field(3, ge=0, le=_DAY)
    longest_burst_seconds: float = Field(30, ge=0, le=_DAY)
    step_attempts: int = Field(6, ge=1, le=100)
    step_seconds: float = Field(300, gt=0, le=_DAY)
    stuck_seconds: float = Field(30, ge=0, le=_DAY)
    deadline_seconds: float = Field(900, gt=0, le=7 * _DAY)
    review_seconds: float = Field(4 * 3600, ge=0, le=30 * _DAY)

    @model_validator(mode="after")
    def _leave_time_to_answer(self) -> Self:
        if self.deadline_seconds <= self.pause_seconds:
            raise ValueError("`deadline_seconds` must be longer than `pause_seconds`")
        return self


class Settings(Table):
    id: Name
    name: Phrase
    timezone: Annotated[str, AfterValidator(_known_zone)] = "UTC"
    mode: Mode = Mode.SHADOW
    instructor: Instructor | None = None
    upgrade_url: HttpUrl | None = None
    accounts: AccountsFile | None = None
    sources: tuple[FolderSource, ...] = ()
    channels: tuple[WebhookChannel, ...] = ()
    routing: Routing = Field(default_factory=Routing)
    replies: Replies = Field(default_factory=Replies)
    timing: Timing = Field(default_factory=Timing)

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        channels = [*DIRECT_CHANNELS, *(channel.name for channel in self.channels)]
        for kind, names in ("source", [source.name for source in self.sources]), ("channel", channels):
            if taken := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"The {kind} name `{taken[0]}` is already taken. Choose another.")
        return self

    def channel(self, name: str | None) -> WebhookChannel | None:
        return next((channel for channel in self.channels if channel.name == name), None)


class Tenant(Value):
    version: int
    settings: Settings


def parse_settings(table: dict[str, Any]) -> Settings:
    try:
        return Settings.model_validate(table)
    except ValidationError as error:
        lines = (f"`{field}`: {problem}" if field else problem for field, problem in complaints(error))
        raise BadInput("\n".join(lines)) from None
