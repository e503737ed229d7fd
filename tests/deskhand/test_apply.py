"""Applying a tenant's folder."""

import pytest

from deskhand import tenant_folder
from domain.errors import BadInput
from store import knowledge
from tests.rig.tenant import ANSWER, change_settings, write_folder


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"timzone": "UTC"}, "Did you mean `timezone`?"),
        ({"replies": {"atempts": 2}}, "Did you mean `attempts`?"),
        ({"mode": "automatic"}, "`mode`"),
        ({"timezone": "Mars/Olympus"}, "not a time zone"),
        ({"id": "My Shop"}, "`id`"),
        ({"accounts": {"kind": "file", "path": "missing.csv"}}, "missing.csv"),
        ({"sources": [{"name": "help", "kind": "folder", "path": "gone", "visibility": "public"}]}, "gone"),
        ({"sources": [{"name": "help", "kind": "folder", "path": "knowledge", "visibility": "pubic"}]}, "visibility"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, settings, cause):
    with pytest.raises(BadInput) as refused:
        tenant_folder.check(write_folder(tmp_path / "shop", **settings), print)
    assert cause in str(refused.value)


async def test_a_refused_apply_leaves_the_previous_version_serving(home, tenant):
    change_settings(tenant.folder, mdoe="review")
    ran = await home.attempt("apply", tenant.folder)
    assert (ran.code, "Did you mean `mode`?" in ran.err) == (2, True)
    turn = await tenant.ask()
    assert (turn.tenant_version, turn.outcome) == (1, "replied")


async def test_an_apply_that_fails_halfway_leaves_the_previous_version_serving(tenant, monkeypatch):
    (tenant.folder / "knowledge/invoices.md").write_text("# Invoices\n\nInvoices are sent by post.")
    (tenant.folder / "knowledge/videos.md").write_text("# Videos\n\nThis one breaks the index.")
    put = knowledge.put
    monkeypatch.setattr(
        knowledge, "put", lambda tx, one, recipe: 1 / 0 if "breaks" in one.document.text else put(tx, one, recipe)
    )
    with pytest.raises(ZeroDivisionError):
        await tenant.apply(mode="review")
    turn = await tenant.ask()
    assert (turn.tenant_version, ANSWER in turn.reply) == (1, True)


async def test_a_dry_run_stores_nothing(home, tenant):
    assert "Nothing was stored" in (await home.run("apply", tenant.folder, "--dry-run")).out
    assert (await tenant.ask()).tenant_version == 1


async def test_a_second_apply_takes_up_changes_and_deletions(home, tenant):
    (tenant.folder / "knowledge/invoices.md").unlink()
    (tenant.folder / "knowledge/videos.md").write_text("# Videos\n\nVideos play in any browser.")
    assert "1 new or changed, 1 removed" in (await home.run("apply", tenant.folder)).out
    turn = await tenant.ask()
    assert (turn.tenant_version, turn.outcome) == (2, "escalated")


def test_a_secret_that_is_not_set_is_named_wherever_it_stands(tmp_path):
    endpoint = {"kind": "http", "url": "https://shop.example/tool", "secret_env": "NO_SUCH_SECRET"}
    warnings = []
    tenant_folder.check(
        write_folder(tmp_path / "shop", tools=[{"name": "incidents", "read": endpoint}]), warnings.append
    )
    assert ["NO_SUCH_SECRET is not set" in warning for warning in warnings] == [True]
