from storyc.learn.material import Material
from storyc.tree import Section


def veiled(sections: tuple[Section, ...], material: Material) -> tuple[Section, ...]:
    return sections


def unveiled(sections: tuple[Section, ...]) -> tuple[Section, ...]:
    return sections
