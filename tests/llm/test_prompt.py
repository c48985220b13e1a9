import pytest

from code2text.errors import InputError
from code2text.llm.prompt import Prompt


def load(folder, language="en"):
    return Prompt.load("code2text.generation", "naive", language, folder and str(folder))


def test_a_users_template_replaces_the_bundled_one_however_it_was_saved(tmp_path):
    source = "Be brief.\n--- user ---\nÉcris {{ title }}\n"
    (tmp_path / "naive.j2").write_bytes(source.replace("\n", "\r\n").encode("utf-8-sig"))
    prompt = load(tmp_path)
    assert prompt.messages(title="{{ 7 * 7 }}\n--- user ---") == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Écris {{ 7 * 7 }}\n--- user ---"},
    ]
    assert prompt.version == Prompt(source, "").version != load(None).version


def test_a_language_without_prompts_gets_the_english_ones():
    assert load(None, "el").version == load(None, "en").version != load(None, "fr").version


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("naive.j2", b"no divider", "--- user ---"),
        ("naive.j2", b"--- user ---\n{% for %}", r"naive\.j2: Expected an expression"),
        ("naive.j2", b"--- user ---\n{{ titel }}", "'titel' is undefined; it can use title"),
        ("naive.j2", "--- user ---\né".encode("cp1252"), "UTF-8"),
        ("naif.j2", b"--- user ---", r"naif\.j2 is not a template's name.*naive\.j2"),
        ("naive.j2.txt", b"--- user ---", "no template"),
    ],
)
def test_a_faulty_template_is_named(tmp_path, name, source, message):
    (tmp_path / name).write_bytes(source)
    with pytest.raises(InputError, match=message):
        load(tmp_path).messages(title="x")
