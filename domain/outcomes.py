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
    TOOL = "tool"
    ACT = "act"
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
    SOURCES_DISAGREE = "sources_disagree"
    OLD_SOURCE = "old_source"
    CORRECTED = "corrected"
    SIGNAL = "signal"
    PARTLY_ANSWERED = "partly_answered"
    NO_PROGRESS = "no_progress"
    DELETE_DATA = "delete_data"
    OTHER_LANGUAGE = "other_language"
    ONLY_ATTACHMENT = "only_attachment"
    CLARIFYING = "clarifying"
    OVERRIDE_ATTEMPT = "override_attempt"
    ASKS_IF_PERSON = "asks_if_person"
    KNOWN_PROBLEM = "known_problem"
    ASKED_FOR_DETAILS = "asked_for_details"
    REPORTED = "reported"
    AWAITING_APPROVAL = "awaiting_approval"
    ACTION_DONE = "action_done"
    ACTION_FOR_STAFF = "action_for_staff"
    ACTION_REFUSED = "action_refused"
    ACTION_UNDECIDED = "action_undecided"
    ACTION_UNKNOWN = "action_unknown"
    EVALUATED = "evaluated"
    RECEIPT_OWED = "receipt_owed"
