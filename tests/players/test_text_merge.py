import pytest
from hypothesis import given
from hypothesis import strategies as st

from deckwright.core.text_merge import merge_text


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged", "clashed"),
    [
        ("a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC", False),
        ("a\nb", "a\nb\nmine", "b", "b\nmine", False),
        ("a\nb", "x\na\nB", "a\nB", "x\na\nB", False),
        ("a\nb\nc", "a\nmine\nc", "a\ntheirs\nc", "a\nmine\ntheirs\nc", True),
        ("a", "a\nmine", "a\ntheirs", "a\nmine\ntheirs", True),
        ("", "mine", "theirs", "mine\ntheirs", True),
        ("a\nb", "a", "a\nB", "a\nB", True),
    ],
)
def test_both_changes_come_in(base, mine, theirs, merged, clashed):
    assert merge_text(base, mine, theirs) == (merged, clashed)


TEXT = st.lists(st.sampled_from("abcdefg"), max_size=7).map("\n".join)


@given(TEXT, TEXT, TEXT)
def test_no_line_that_either_wrote_is_lost(base, mine, theirs):
    assert {*mine, *theirs} - {*base, "\n"} <= set(merge_text(base, mine, theirs)[0])
