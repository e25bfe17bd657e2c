import pytest

from storyc.learn.prose.passages import passages_of, size_of

FULL = "Ada told them all that she had never in her life read as far as"


@pytest.mark.parametrize(
    ("text", "chapters"),
    [
        ("CHAPTER I. THE MILL.\n\nAda ran.", [("CHAPTER I. THE MILL.", "Ada ran.")]),
        ("# One\nAda ran.\n# Two\nBo sat.", [("One", "Ada ran."), ("Two", "Bo sat.")]),
        ("I\n\nAda ran.\n\n2.\n\nBo sat.", [("I", "Ada ran."), ("2.", "Bo sat.")]),
        ("Act 2. Who is it?\n\nAda ran.", [("Act 2. Who is it?", "Ada ran.")]),
        ("Act 1: Ada meets Bo.", [("Act 1", "Ada meets Bo.")]),
        ("Chapter 2. Ada meets Bo.", [("Chapter 2", "Ada meets Bo.")]),
        (f"{FULL}\nChapter Two.", [("", f"{FULL} Chapter Two.")]),
        (f"{FULL}\nI\nsaid.", [("", f"{FULL} I said.")]),
        ("Ada ran.\n\n* * *\n\nBo sat.", [("", "Ada ran. Bo sat.")]),
        (
            "Licence\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nAda ran.\n"
            "*** END OF THE PROJECT GUTENBERG EBOOK X ***\nLicence",
            [("", "Ada ran.")],
        ),
    ],
)
def test_headings_become_chapters_and_no_story_goes_with_them(text, chapters):
    passages = passages_of(text, 500)
    assert [(each.chapter, " ".join(each.texts)) for each in passages] == chapters


@pytest.mark.parametrize(
    "text", ["さくらは走った。" * 99, "走" * 999, "a " * 400 + "я " * 400]
)
def test_any_script_is_cut_to_size_with_nothing_lost(text):
    pieces = [" ".join(each.texts) for each in passages_of(text, 200)]
    assert max(map(size_of, pieces)) <= 200
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")
