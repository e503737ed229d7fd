"""What BM25 counts."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.search import Query, SearchSettings
from retrieval.refining import refine
from retrieval.terms import codes, counted, terms
from retrieval.vocabulary import vocabulary


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("E-1042", "E-1043"),
        ("E-1042", "W-1042"),
        ("ERR_CONN_RESET", "ERR_CONN_REFUSED"),
        ("C++", "C#"),
        ("v2.3.1", "v2.1.3"),
        ("v2.3.1", "v2.3"),
        ("0x80070005", "0x80070057"),
        (".NET", "404"),
    ],
)
def test_codes_that_look_alike_are_different_terms(one, other):
    (first,), (second,) = codes(f"I see {one}."), codes(f"I see ({other}), again")
    assert first != second


@pytest.mark.parametrize(
    ("one", "other"), [("E-1042", "e1042"), ("E\u20111042", "E-1042"), ("v2.3.1", "2.3.1"), ("Ｃ＋＋", "c++")]
)
def test_two_spellings_of_a_code_are_one_term(one, other):
    assert codes(one) == codes(other) != []


def test_ordinary_words_are_no_codes():
    assert codes("A well-known e-mail, e.g. the 2 of us.") == []


@pytest.mark.parametrize(
    ("asked", "written"),
    [
        ("退款", "如何申请退款？"),
        ("パスワード", "パスワードを変更する"),
        ("환불", "환불을 요청하세요"),
        ("รหัสผ่าน", "เปลี่ยนรหัสผ่านของคุณ"),
        ("भुगतान", "अपना भुगतान देखें"),
        ("ПАРОЛЬ", "Сменить пароль"),
        ("كلمة", "كَلِمَة المرور"),
        ("resume", "Envoyer un résumé"),
        ("strasse", "Die Straße"),
        ("Acme", "Acme™ Cloud"),
    ],
)
def test_words_in_any_script_are_found(asked, written):
    assert terms(asked)
    assert set(terms(asked)) <= set(counted(written))


def test_word_order_counts_and_stop_words_do_not_break_it():
    assert "card reader" in counted("Cards of the reader")
    assert "card reader" not in counted("The reader's card")


def test_a_vowel_sign_does_not_cut_a_word():
    assert terms("भुगतान") == ["भुगतान"]


@given(st.text(st.characters(), max_size=300))
def test_any_text_gives_terms_that_postgres_can_store(text):
    refined = refine(Query.model_construct(text=text, subject=text), vocabulary(SearchSettings()))
    for term in [*counted(text), *refined.latest.terms, *refined.earlier.terms]:
        assert 0 < len(term.encode()) < 1_000
        assert "\0" not in term
