from storyc.learn.material import Lesson, Material


def learn_arcs(material: Material) -> Lesson:
    raise NotImplementedError
