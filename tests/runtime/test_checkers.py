import numpy
import pytest

from storyc_runtime import FixedAnswers, check_scene, use


def test_fixed_answers_fall_back_on_their_default():
    use(FixedAnswers({"Rain?": True, "Fog?": None}, default=False))
    answers = [check_scene("", question) for question in ("Rain?", "Fog?", "Sun?")]
    assert answers == [True, None, False]


def test_fixed_answers_refuse_a_wrong_answer_when_made():
    with pytest.raises(TypeError, match="'Rain\\?' was 'yes'"):
        FixedAnswers({"Rain?": "yes"})


def test_the_checker_gets_the_scene_and_the_question():
    use(lambda scene, question: (scene, question) == ("It rains.", "Rain?"))
    assert check_scene("It rains.", "Rain?") is True


@pytest.mark.parametrize("wrong", ["yes", "", 1, 0, 0.9, [True], numpy.float32(1)])
def test_an_answer_that_would_skip_every_arm_is_an_error(wrong):
    use(lambda scene, question: wrong)
    with pytest.raises(TypeError, match="Rain.*True, False or None"):
        check_scene("", "Rain?")


def test_a_numpy_bool_becomes_a_real_one():
    use(lambda scene, question: numpy.float32(0.9) > 0.5)
    assert check_scene("", "Rain?") is True
