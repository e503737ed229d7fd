"""Prices the prompts that a file of questions would send, and calls no model.

python -m evals.cost DATABASE_URL TENANT CASES.jsonl [--needle PROVIDER:MODEL] [--sword PROVIDER:MODEL]
"""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import click

from domain.drafts import Brief, Remark
from domain.errors import BadInput
from domain.hosted import HostedModel, HostedModels, needs_needle, writers
from domain.settings import Settings
from domain.triage import Category, Said, Thread
from engines.hosted.budgets import prompt_bytes
from engines.hosted.engine import thread_material
from engines.hosted.forms import Answer, label_among
from engines.hosted.material import material
from engines.hosted.prices import cost
from engines.local.classifier import LocalClassifier
from engines.local.difficulty import Difficulties
from evals.reading import read_cases
from evals.retrieve import Question
from integrations.environment import cache, secret
from prompts.render import to_classify, to_write
from retrieval.encoders import Encoder
from retrieval.library import Library
from retrieval.search import Search
from retrieval.shelf import Shelf
from store import tenants
from store.database import open_database
from store.usage import Tokens

# Providers count tokens only online. English prose has about four bytes to a token, so this errs high.
BYTES_A_TOKEN = 3
# Assumed: the longest reply that the prompt asks for, 150 words, takes about 400 with its JSON. The rest is reasoning.
REPLY_TOKENS, LABEL_TOKENS = 600, 100
_EARLIER_REPLY_CHARACTERS = 900


@dataclass(frozen=True)
class Sized:
    """One question's prompts, in tokens."""

    answerable: bool
    by_sword: bool
    classify: int
    """0 if the local engine is sure."""
    write: int
    follow_up: int
    """The same, with a first exchange as history."""


@dataclass(frozen=True)
class Scenario:
    name: str
    two_turns: bool = False
    refused: float = 0
    """The share of drafts that Sword writes again."""
    resolved: float = 1
    """The share of the answerable questions that end resolved. They bear the cost of all the rest."""
    only_sword: bool = False


SCENARIOS = (
    Scenario("One turn"),
    Scenario("One turn, 20% of drafts refused", refused=0.2),
    Scenario("Two turns, 20% refused", two_turns=True, refused=0.2),
    Scenario("Two turns, 20% refused, 60% of the answerable resolved", two_turns=True, refused=0.2, resolved=0.6),
    Scenario("One turn, Sword writes everything", only_sword=True),
)


def per_resolved(cases: list[Sized], scenario: Scenario, models: HostedModels) -> float:
    """With nothing read from either cache."""

    def price(model: HostedModel | None, tokens: Tokens) -> float:
        assert model
        if (usd := cost(model, tokens, models.budget).usd) is None:
            raise click.UsageError(f"The price list has no `{model.model}`.")
        return usd

    def turn(case: Sized, size: int) -> float:
        tokens, hard = Tokens(size, REPLY_TOKENS), case.by_sword or scenario.only_sword
        sorting = price(models.needle, Tokens(case.classify, LABEL_TOKENS)) if case.classify else 0
        again = scenario.refused * price(models.sword, Tokens(size + REPLY_TOKENS, REPLY_TOKENS))
        return sorting + price(models.sword if hard else models.needle, tokens) + again

    total = sum(turn(case, case.write) for case in cases)
    total += sum(turn(case, case.follow_up) for case in cases if case.answerable and scenario.two_turns)
    return total / (scenario.resolved * sum(case.answerable for case in cases))


async def _sized(
    library: Library, classifier: LocalClassifier, difficulties: Difficulties, settings: Settings, case: Question
) -> Sized:
    thread = Thread(messages=(Said(subject=case.subject, text=case.question),))
    local = await asyncio.to_thread(classifier.classify, thread)
    signals = {*local.signals, *await asyncio.to_thread(difficulties.signals, thread)}
    passages = tuple(await library.passages(settings, settings.reader(None), case.query))
    brief = Brief(question=case.question, subject=case.subject, passages=passages, category=local.category)
    replied = "".join(passage.text for passage in passages)[:_EARLIER_REPLY_CHARACTERS]
    history = Remark(speaker="customer", text=case.question), Remark(speaker="agent", text=replied)
    sorting = prompt_bytes(to_classify(settings, list(Category), thread_material(thread)), label_among(tuple(Category)))
    write, follow_up = (
        prompt_bytes(to_write(settings, local.category, material(one, settings)), Answer) // BYTES_A_TOKEN
        for one in (brief, brief.model_copy(update={"history": history}))
    )
    return Sized(
        answerable=bool(case.gold_ids),
        by_sword=writers(settings.models, brief, local.confidence, signals)[0] == "sword",
        classify=sorting // BYTES_A_TOKEN if needs_needle(settings.models, local) else 0,
        write=write,
        follow_up=follow_up,
    )


async def _size_all(url: str, tenant: str, questions: list[Question], models: HostedModels) -> list[Sized]:
    async with open_database(url) as database:
        async with database.tenant(tenant) as tx:
            settings = (await tenants.load(tx)).settings
        own = settings.models.model_copy(update={"needle": models.needle, "sword": models.sword})
        settings = settings.model_copy(update={"models": own})
        library, classifier = Library(Search(Shelf(database, cache(), secret))), LocalClassifier(cache())
        difficulties = Difficulties(Encoder(cache()), cache())
        return [await _sized(library, classifier, difficulties, settings, question) for question in questions]


def _model(name: str) -> HostedModel:
    provider, _, model = name.partition(":")
    if provider not in ("anthropic", "openai") or not model:
        raise click.BadParameter("Write it as anthropic:MODEL or openai:MODEL.")
    return HostedModel(provider=provider, model=model, api_key_env="UNUSED")


@click.command(help=__doc__)
@click.argument("database_url")
@click.argument("tenant")
@click.argument("cases", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--needle", type=_model, default="anthropic:claude-haiku-5-5")
@click.option("--sword", type=_model, default="openai:gpt-6.2-sol")
def main(database_url: str, tenant: str, cases: Path, needle: HostedModel, sword: HostedModel) -> None:
    try:
        questions = read_cases(cases, Question)
    except BadInput as error:
        raise click.UsageError(str(error)) from None
    if not any(question.gold_ids for question in questions):
        raise click.UsageError("No case has `gold_ids`, so none could be resolved.")
    models = HostedModels(needle=needle, sword=sword)
    sized = asyncio.run(_size_all(database_url, tenant, questions, models))
    click.echo(f"{len(sized)} questions, {sum(case.answerable for case in sized)} answerable")
    click.echo(f"Tokens to write: mean {fmean(one.write for one in sized):.0f}, most {max(one.write for one in sized)}")
    click.echo(f"Classified by Needle: {fmean(bool(case.classify) for case in sized):.0%}")
    click.echo(f"Written by Sword: {fmean(case.by_sword for case in sized):.0%}")
    for scenario in SCENARIOS:
        click.echo(f"${per_resolved(sized, scenario, models):.4f}  {scenario.name}")


if __name__ == "__main__":
    main()
