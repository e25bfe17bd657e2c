import pytest

from storyc.module.emit import emit
from storyc.module.faults import faults_in
from storyc.module.read import module_from
from tests.stateful import MARA, loaded


@pytest.mark.parametrize(
    ("old", "new", "code", "error"),
    [
        ("    return statements\n", "", "missing-return", TypeError),
        ("if chance(", "if chanse(", "undefined-name", NameError),
        ("def habits(scene: str", "def habits(scene, mood", "bad-signature", TypeError),
        ("*habits(scene", "*habits(scene, mood=1", "bad-signature", TypeError),
        ("by_scene(scene: str", "by_scene(scene, mood", "bad-signature", TypeError),
    ],
)
def test_a_module_with_a_fault_does_fail_when_run(old, new, code, error):
    def codes(source):
        return [each.code for each in faults_in(module_from(source.encode(), "m.py"))]

    broken = emit(MARA).replace(old, new, 1)
    assert (codes(emit(MARA)), codes(broken)) == ([], [code])
    with pytest.raises(error):
        loaded(broken).parse_by_scene("Tib: Hello.")
