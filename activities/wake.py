"""Telling a conversation's workflow that the store has something new, and starting it if need be."""

from datetime import UTC, datetime, timedelta

from temporalio.client import Client
from temporalio.common import SearchAttributePair, TypedSearchAttributes

from activities.attributes import STATE, TENANT, WAITING_SINCE
from domain.conversations import Conversation
from domain.temporal import CONVERSATION, LIVE_QUEUE, QUEUED, SHADOW_QUEUE, WAKE, ConversationRef


async def wake(client: Client, conversation: Conversation) -> None:
    """Safe to repeat: the signal carries nothing."""
    ref = ConversationRef(conversation.tenant, conversation.id)
    await client.start_workflow(
        CONVERSATION,
        ref,
        id=ref.workflow_id,
        task_queue=SHADOW_QUEUE if conversation.shadow else LIVE_QUEUE,
        start_signal=WAKE,
        # Set here, so that a conversation which no worker has picked up shows as waiting too.
        search_attributes=TypedSearchAttributes(
            [
                SearchAttributePair(TENANT, ref.tenant),
                SearchAttributePair(STATE, QUEUED),
                SearchAttributePair(WAITING_SINCE, datetime.now(UTC)),
            ]
        ),
        rpc_timeout=timedelta(seconds=3),
    )
