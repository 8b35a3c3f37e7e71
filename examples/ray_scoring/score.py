"""Scores a Parquet data set with Ray Data. Each actor opens one session for all of its batches.

A model's inputs are the columns of the same names. The result has the other columns, and one for
each of the model's outputs.
"""

import argparse
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import numpy as np
from local_ray import local_ray
from numpy.typing import NDArray

import lampo

Batch = dict[str, NDArray[Any]]


class Scorer:
    """Takes the model as bytes, so that the cluster's machines need not share its file."""

    def __init__(self, model: bytes, threads: int) -> None:
        # By default a session would take every core, the other actors' too.
        options = lampo.SessionOptions(intra_op_num_threads=threads)
        self.session = lampo.InferenceSession(model, options)
        self.inputs = [value.name for value in self.session.get_inputs()]
        self.outputs = [value.name for value in self.session.get_outputs()]

    def __call__(self, batch: Batch) -> Batch:
        if missing := [name for name in self.inputs if name not in batch]:
            raise ValueError(f"the data set lacks the columns {missing}: it has {list(batch)}")
        others = {name: column for name, column in batch.items() if name not in self.inputs}
        results = self.session.run(self.outputs, {name: batch[name] for name in self.inputs})
        return others | dict(zip(self.outputs, map(np.asarray, results), strict=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("model", type=Path, help="an ONNX file with its weights inside and a dynamic batch size")
    add("source", help="a Parquet file, or a folder of them")
    add("target", help="the folder to write, which must be new")
    add("--address", help="of a Ray cluster (default: start Ray on this machine's loopback)")
    add("--actors", type=int, default=2, help="default: %(default)s")
    add("--threads", type=int, default=1, help="for each actor (default: %(default)s)")
    add("--batch-size", type=int, default=256, help="default: %(default)s")
    args = parser.parse_args()
    model = args.model.read_bytes()

    connection: AbstractContextManager[object]
    if args.address:
        import ray

        connection = ray.init(args.address)
    else:
        # Reading and writing need a processor that no actor holds.
        connection = local_ray(processors=args.actors * args.threads + 1)
    with connection:
        import ray.data

        scored = ray.data.read_parquet(args.source).map_batches(
            Scorer,
            fn_constructor_args=(model, args.threads),
            compute=ray.data.ActorPoolStrategy(size=args.actors),
            num_cpus=args.threads,
            batch_size=args.batch_size,
        )
        scored.write_parquet(args.target, mode=ray.data.SaveMode.ERROR)


if __name__ == "__main__":
    main()
