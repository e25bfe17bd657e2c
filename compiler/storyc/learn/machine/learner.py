from storyc.learn.material import Lesson, Material


def learn_states(material: Material) -> Lesson:
    raise NotImplementedError
