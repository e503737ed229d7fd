"""The entailment model can stop a reply, and its failure never lets one through."""

import numpy as np
import pytest

from domain.errors import Unavailable
from engines.local import entailment
from retrieval import model_cache
from tests.rig.providers import KEY, KEY_ENV, OpenAI, providing, saying
from tests.rig.tenant import ANSWER

SAID = "You can download your invoice from Account, then Purchases."


class Scripted:
    """It finds the trial's contradiction, and answers the rest with `logits`."""

    logits = (0, 9)

    def run(self, pairs):
        if "Sundays" not in pairs[0][0] and not self.logits:
            raise RuntimeError("Out of memory")
        return np.array([(9, 0) if "Sundays" in premise else self.logits for premise, _ in pairs], np.float32)


async def test_a_draft_is_sent_only_when_the_model_has_found_no_contradiction(new_tenant, monkeypatch):
    network = Scripted()
    monkeypatch.setattr(entailment, "open_judge", lambda _: entailment.Judge(network, ["contradiction", "entailment"]))
    monkeypatch.setenv(KEY_ENV, KEY)
    with providing(OpenAI) as needle:
        needle.will(saying(SAID, citing=ANSWER))
        models = {"needle": needle.table(), "classify_below": 0, "sword_below": 0, "cache": False}
        tenant = await new_tenant(models=models, replies={"entailment": "scripted/model", "attempts": 1})
        assert SAID in (await tenant.ask()).reply
        network.logits = (9, 0)
        doubted = await tenant.ask(conversation="c2")
        assert (doubted.reply, doubted.reason) == (None, "no_valid_draft")
        network.logits = None
        failed = await tenant.ask(conversation="c3")
        assert (failed.reply, failed.reason) == (None, "step_failed")


async def test_apply_refuses_a_model_that_cannot_run(new_tenant, monkeypatch):
    monkeypatch.setattr(model_cache, "find_spec", lambda _: None)
    with pytest.raises(Unavailable, match=r"`replies\.entailment`"):
        await new_tenant(replies={"entailment": "cross-encoder/nli-deberta-v3-xsmall"})
