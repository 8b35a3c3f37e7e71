"""Checks Lampo on the models that export_decoders.py and export_hub.py write.

Outputs must agree with onnxruntime's and be the same on any number of threads, and in float32 a
decoder's greedy tokens must be those of transformers. Exits with status 1 if a model fails.
"""

import argparse
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import accuracy
import greedy
import results
from agreement import THREADS
from hub import HUB_CACHE, HUB_MODELS, Decoder, HubModel
from models import Array, Feeds
from results import REFERENCE
from worker import EXACT, open_session

BATCH, TOKENS = 4, 48
# A waveform amplifies rounding: with its optimiser on and off, onnxruntime's own differ by 2.4e-4.
SPEECH_TOLERANCE = 1e-3


@dataclass
class Verdict:
    findings: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def add(self, finding: str, problem: str | None) -> None:
        self.findings.append(finding)
        self.problems += [problem] if problem else []


def _run(session: Any, feeds: Feeds) -> list[Array]:
    """The outputs. For a decoder: a prompt's logits, then all outputs of a step from its cache."""
    if not greedy.cache_inputs(session, 1, 0):
        return list(session.run(None, feeds))
    prompt, last = feeds["input_ids"][:, :-1], feeds["input_ids"][:, -1:]
    pasts = list(greedy.cache_inputs(session, 1, 0))
    names = ["logits", *map(greedy.present_name, pasts)]
    logits, *cache = session.run(names, greedy.prompt_inputs(session, prompt))
    step = greedy.token_inputs(last.copy(), prompt.shape[1], greedy.takes_positions(session))
    step_logits, *cache = session.run(names, step | dict(zip(pasts, cache, strict=True)))
    return [np.concatenate([logits, step_logits], axis=1), *cache]


def check_outputs(
    path: Path, feeds: Feeds, precise: Path | bytes | None, tolerance: float = results.TOLERANCE
) -> Verdict:
    """If the model rounds its activations, `precise` is its float32 file, or its twin's bytes."""
    verdict = Verdict()
    expected = _run(open_session(EXACT, path, THREADS[1]), feeds)
    actual, *others = (_run(open_session("lampo", path, threads), feeds) for threads in THREADS)
    if len({b"".join(array.tobytes() for array in found) for found in [actual, *others]}) > 1:
        verdict.problems.append("the outputs depend on the number of threads")
    if precise is None:
        difference = results.difference(actual, expected)
        problem = "the outputs differ" if difference > tolerance else None
        verdict.add(f"differs by {difference:.1e}", problem)
        return verdict
    truth = _run(open_session(REFERENCE, precise, THREADS[1]), feeds)[0]
    ours, theirs = (results.relative_error(found[0], truth) for found in (actual, expected))
    apart = results.relative_error(actual[0], expected[0])
    finding = f"error {ours:.4f} against its {theirs:.4f}, and {apart:.4f} apart"
    # Against a twin with the same weights, all of the error is chance, and engines share none.
    strayed = accuracy.strays(apart, theirs) if isinstance(precise, Path) else None
    verdict.add(finding, accuracy.less_accurate(ours, theirs) or strayed)
    return verdict


def _check_tokens(path: Path, decoder: Decoder, verdict: Verdict) -> None:
    prompt, expected = decoder.greedy_tokens(path.parent)
    session = open_session("lampo", path, THREADS[1])
    tokens = list(greedy.GENERATORS["lampo"](session, prompt, len(expected)))
    if len(tokens) != len(expected):
        verdict.problems.append(f"it gave {len(tokens)} tokens")
    elif "int4" in path.stem:
        problem = accuracy.wrong_token(path, prompt, tokens)
        verdict.add(f"{len(tokens)} greedy tokens checked by its logits", problem)
    else:
        same = sum(ours == theirs for ours, theirs in zip(tokens, expected, strict=True))
        problem = None if tokens == expected else "the tokens differ"
        verdict.add(f"{same} of {len(tokens)} greedy tokens are transformers'", problem)


def check(model: HubModel, cache: Path) -> Verdict:
    path = model.path(cache)
    original = cache / f"{model.original}.onnx" if model.original else None
    precise = original or accuracy.with_float_activations(path)
    tolerance = SPEECH_TOLERANCE if model.name == "piper" else results.TOLERANCE
    verdict = check_outputs(path, model.feeds(BATCH, TOKENS), precise, tolerance)
    if model.decoder:
        _check_tokens(path, model.decoder, verdict)
    return verdict


def main(argv: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cache", type=Path, default=HUB_CACHE, help="the folder of the models")
    parser.add_argument("--models", nargs="+", choices=HUB_MODELS, default=list(HUB_MODELS))
    args = parser.parse_args(argv)

    print(f"| model | against {REFERENCE} | verdict |\n| --- | --- | --- |")
    passed = True
    for model in map(HUB_MODELS.__getitem__, args.models):
        try:
            verdict = check(model, args.cache)
        except Exception as error:  # One model's failure should not hide the others' results.
            verdict = Verdict(problems=[f"{type(error).__name__}: {error}"])
        passed &= not verdict.problems
        outcome = f"FAILS: {'; '.join(verdict.problems)}" if verdict.problems else "agrees"
        print(f"| {model.title} | {'; '.join(verdict.findings)} | {outcome} |", flush=True)
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
