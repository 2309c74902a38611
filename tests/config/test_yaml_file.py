from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from omniflow.config.yaml_file import parse_yaml, read_yaml
from omniflow.errors import InputError

CLEAN = "name: Küche\nrooms:\n    sizes:\n        - 1\n        - 2\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("    ", "\t").replace(": ", ":\t").replace("\n", "\t\n").encode(),
        CLEAN.rstrip().encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, saved):
    (tmp_path / "é e.yaml").write_bytes(saved)
    assert read_yaml(tmp_path / "é e.yaml") == {"name": "Küche", "rooms": {"sizes": [1, 2]}}


def test_scalars_mean_what_they_look_like():
    text = "[1e-3, 010, 10_000, 2024-01-05, no, 1:30, TRUE, ~, -.5, 0/4]"
    assert parse_yaml(text, "f") == [0.001, 10, 10_000, "2024-01-05", "no", "1:30", True, None, -0.5, "0/4"]


def test_aliases_and_merges_work():
    assert parse_yaml("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}", "f")["b"] == {"x": 1, "y": 3}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb:\n  c: 1\n  c: 2", "f, line 4: duplicate key 'c', first given on line 3"),
        ("a: [1\nb: 2", "f, line 2"),
        ("a: &a [*a]", "inside its own anchor"),
        ("[" * 100_000, "nested deeper than 32"),
        ("a0: &a0 []\n" + "".join(f"a{i + 1}: &a{i + 1} [*a{i}]\n" for i in range(40)), "nested deeper than 32"),
        ("a0: &a0 x\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12)), "over 50,000"),
        ("a: !!python/object/apply:os.getpid []", "constructor"),
        ("a: !!int x", "not valid YAML"),
        ("a: \0", "not valid YAML"),
        ("[1]: 2", "plain word"),
        ("#" * 1_000_001, "longer than 1 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        parse_yaml(text, "f")


def test_unreadable_files_are_named(tmp_path):
    (tmp_path / "wide.yaml").write_text("a: 1", encoding="utf-16")
    for name, cause in {"wide.yaml": "save it as UTF-8", "absent.yaml": "No such file", "": "Is a directory"}.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            read_yaml(tmp_path / name)


PIECES = [*"[]{}:,-?&*!|>'\"#% \t\n1a", ": ", "- ", "<<: ", "&a ", "*a ", "!!int ", "!!map ", "!!float ", "!!bool "]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_plain_data_or_a_short_error(text):
    with suppress(InputError):
        assert isinstance(parse_yaml(text, "f"), dict | list | str | int | float | None)
