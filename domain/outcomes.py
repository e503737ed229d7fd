"""The codes that say where a turn is and how it ended. They may cross Temporal."""

from enum import StrEnum


class Step(StrEnum):
    CLASSIFY = "classify"
    ROUTE = "route"
    SILENCE = "silence"
    GATHER = "gather"
    ACCOUNT = "account"
    KNOWLEDGE = "knowledge"
    HISTORY = "history"
    GUIDANCE = "guidance"
    DRAFT = "draft"
    VALIDATE = "validate"
    SEND = "send"
    ESCALATE = "escalate"


class Outcome(StrEnum):
    REPLIED = "replied"
    SILENCED = "silenced"
    ESCALATED = "escalated"
    HELD = "held"
    REJECTED = "rejected"
    SUPERSEDED = "superseded"


class Delivery(StrEnum):
    SENT = "sent"
    SHADOW = "shadow"
    UNKNOWN = "unknown"


class Staff(StrEnum):
    HUMAN = "human"
    INSTRUCTOR = "instructor"
    URGENT = "urgent"


class Reason(StrEnum):
    """Each has a sentence in `data/notes.toml`."""

    ANSWERED = "answered"
    UPGRADE = "upgrade"
    AWAITING_REVIEW = "awaiting_review"
    NEWER_MESSAGE = "newer_message"
    AUTOMATED = "automated"
    TAKEN_OVER = "taken_over"
    ANGRY = "angry"
    WANTS_PERSON = "wants_person"
    LOW_CONFIDENCE = "low_confidence"
    CATEGORY = "category"
    NO_ANSWER = "no_answer"
    NO_VALID_DRAFT = "no_valid_draft"
    STEP_FAILED = "step_failed"
    NOT_PERMITTED = "not_permitted"
    DELIVERY_UNKNOWN = "delivery_unknown"
    REJECTED = "rejected"
    OVERDUE = "overdue"
