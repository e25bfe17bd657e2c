import pytest

from storyc.llm.schemas import FLAG, NUMBER, checked, fields, listed, one_of, words

SHAPE = fields(
    rows=listed(fields(copy=words(6), line=NUMBER), 1), sure=FLAG, pick=one_of([1, 2])
)
GOOD = {"rows": [{"copy": "Cast", "line": 3}], "sure": True, "pick": 2}


def test_a_reply_is_tidied_and_cut_to_size():
    rows = [{"copy": " Cast\noff.", "line": 3, "more": 1}, "past the limit"]
    assert checked(SHAPE, GOOD | {"rows": rows}) == GOOD | {
        "rows": [{"copy": "Cast o", "line": 3}]
    }


@pytest.mark.parametrize(
    ("reply", "complaint"),
    [
        ([], "the reply must be a JSON object"),
        ({}, '"rows" must be a JSON array'),
        (GOOD | {"rows": [3]}, 'each of "rows" must be a JSON object'),
        (GOOD | {"rows": [{"copy": "", "line": "3"}]}, '"line" must be a JSON integer'),
        (GOOD | {"sure": 1}, '"sure" must be a JSON boolean'),
        (GOOD | {"pick": True}, '"pick" must be a JSON integer'),
        (GOOD | {"pick": 3}, '"pick" cannot be 3: it was not offered'),
    ],
)
def test_the_model_is_told_which_part_of_its_reply_is_wrong(reply, complaint):
    with pytest.raises(ValueError) as refused:
        checked(SHAPE, reply)
    assert str(refused.value) == complaint
