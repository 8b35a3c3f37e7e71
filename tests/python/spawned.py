"""What test_pickling.py sends to a spawned process, which must be able to import it."""

import numpy as np

import lampo


def result_of(session):
    return session.run(["y"], {"x": np.float32([[1, 1, 1]])})[0].tolist()


def subtract(node, a, b):
    return a - b


def shifted(x, *, by=10.0):
    return x + np.float32(by)


class Labelled(lampo.InferenceSession):
    def __init__(self, model, label):
        super().__init__(model)
        self.label = label
