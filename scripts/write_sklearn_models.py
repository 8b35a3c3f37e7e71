"""Writes scikit-learn pipelines, as skl2onnx converts them, for `./dev fuzz --mutations`."""

import sys
import warnings
from pathlib import Path

import numpy as np
from skl2onnx import to_onnx
from sklearn import ensemble, linear_model, neighbors, neural_network, preprocessing, svm
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline

TEXTS = ["a small model", "the model runs", "small files load", "the files are small"]


def main(folder: Path) -> None:
    rows = np.random.default_rng(0).standard_normal((60, 4), dtype=np.float32)
    labels = np.arange(60) % 3
    words = np.array(TEXTS * 15)
    pipelines = {
        "forest": (rows, SimpleImputer(), ensemble.RandomForestClassifier(3, random_state=0)),
        "boosting": (rows, ensemble.GradientBoostingRegressor(n_estimators=4, random_state=0)),
        "svc": (rows, preprocessing.StandardScaler(), svm.SVC(probability=True, random_state=0)),
        "mlp": (rows, preprocessing.Normalizer(), neural_network.MLPClassifier(8, random_state=0)),
        "neighbours": (rows, neighbors.KNeighborsClassifier()),
        "text": (words, TfidfVectorizer(ngram_range=(1, 2)), linear_model.LogisticRegression()),
    }
    folder.mkdir(parents=True, exist_ok=True)
    for name, (data, *steps) in pipelines.items():
        model = to_onnx(make_pipeline(*steps).fit(data, labels), data)
        model.graph.name = name  # which is random otherwise
        (folder / f"{name}.onnx").write_bytes(model.SerializeToString())


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(Path(sys.argv[1]))
