"""The search attributes by which the Temporal UI finds conversations."""

from temporalio.common import SearchAttributeKey

TENANT = SearchAttributeKey.for_keyword("DeskhandTenant")
STATE = SearchAttributeKey.for_keyword("DeskhandState")
CATEGORY = SearchAttributeKey.for_keyword("DeskhandCategory")
MODE = SearchAttributeKey.for_keyword("DeskhandMode")
WAITING_SINCE = SearchAttributeKey.for_datetime("DeskhandWaitingSince")
ALL = (TENANT, STATE, CATEGORY, MODE, WAITING_SINCE)
