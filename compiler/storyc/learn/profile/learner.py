from storyc.learn.material import Lesson, Material


def learn_profile(material: Material) -> Lesson:
    raise NotImplementedError
