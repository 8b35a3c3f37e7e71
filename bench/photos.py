"""Seeded crops of scikit-learn's two sample photographs, as an ImageNet classifier's input."""

import numpy as np

from models import Feeds

SIZE = 224
MEAN = np.array([0.485, 0.456, 0.406], np.float32)
DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)


def crops(count: int, seed: int) -> Feeds:
    from sklearn.datasets import load_sample_images

    rng = np.random.default_rng(seed)
    photos = load_sample_images().images
    batch = []
    for number in range(count):
        photo = photos[number % len(photos)]
        top, left = rng.integers(np.array(photo.shape[:2]) - SIZE)
        batch.append(photo[top : top + SIZE, left : left + SIZE])
    pixels = (np.array(batch, np.float32) / 255 - MEAN) / DEVIATION
    return {"pixel_values": np.ascontiguousarray(pixels.transpose(0, 3, 1, 2))}
