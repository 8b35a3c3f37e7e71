"""The int8 and decoding suites' own arithmetic, and that their checks can fail."""

import numpy as np
import onnx
import pytest

import accuracy
import greedy
import quantize
import results
import seeded_networks
import suite_decoding
import suite_int8
from hub import write_once
from results import Result, Row
from suites import Workload
from worker import EXACT, Measurement, open_session

PROMPT = [5, 77, 120, 9, 31]


@pytest.fixture
def decoder(tmp_path):
    return seeded_networks.save_decoder(tmp_path / "decoder.onnx")


def without_a_cache(path, count, choose=np.argmax):
    session, ids = open_session("onnxruntime", path, 1), list(PROMPT)
    for _ in range(count):
        logits = session.run(["logits"], greedy.prompt_inputs(session, np.array([ids])))[0]
        ids.append(int(choose(logits[0, -1])))
    return ids[len(PROMPT) :]


@pytest.mark.parametrize("engine", greedy.GENERATORS)
def test_an_engine_decodes_with_its_cache_as_onnxruntime_does_without(engine, decoder):
    session = open_session(engine, decoder, 1)
    tokens = list(greedy.GENERATORS[engine](session, PROMPT, 20))
    assert tokens == without_a_cache(decoder, 20)
    assert len(set(tokens)) > 2


@pytest.mark.parametrize("level", [None, 0, 4])
def test_only_the_best_tokens_pass(level, decoder):
    if level is not None:
        quantize.to_int4(decoder, decoder, level)
    assert accuracy.wrong_token(decoder, PROMPT, without_a_cache(decoder, 12)) is None
    runners_up = without_a_cache(decoder, 12, lambda scores: np.argsort(scores)[-2])
    assert "below onnxruntime's best" in accuracy.wrong_token(decoder, PROMPT, runners_up)


def test_int4_reaches_a_gemm_and_a_tied_projection(decoder):
    quantize.to_int4(decoder, decoder)
    assert [node.op_type for node in onnx.load(decoder).graph.node].count("MatMulNBits") == 5


def test_a_token_reads_the_products_weights_and_the_cache_but_no_other_table(decoder):
    work = Workload("a", decoder, {"input_ids": np.zeros((1, 10), np.int64)}, new_tokens=3)
    weights = 200 * 64 + 4 * 64 * 64 + 2 * 64
    assert suite_decoding.bytes_per_token(work) == 4 * (weights + 2 * 64 * (11 + 12 + 13) / 3)


def test_the_decoding_table_gives_rates_and_shares_of_the_bandwidth():
    timed = {"lampo": Measurement(10, 0, 0, 300), "onnxruntime": Measurement(25, 0, 0, 400)}
    row = Row("a", 2, {engine: Result([found]) for engine, found in timed.items()})
    table = suite_decoding.table([row], {"a": 150e6}, {1: 1e9, 2: 20e9})
    assert "| a | 2 | 100 / 40.0 | 2.50 | 150 | 75% / 30% | 300 / 400 |" in table


@pytest.mark.parametrize(
    ("factor", "passes"), [(0.989, True), (0.987, False), (1.01, False), (np.nan, False)]
)
def test_an_int8_result_fails_if_it_is_worse_than_exact_sums_or_far_off(factor, passes, tmp_path):
    path = seeded_networks.save_convolutional(tmp_path / "m.onnx")
    feeds = seeded_networks.images(0)
    (y,) = open_session("onnxruntime", path, 1).run(None, feeds)
    row = Row("a", 1, {engine: Result() for engine in suite_int8.ENGINES})
    outputs = {"lampo": [y * factor], EXACT: [y * 0.99], "onnxruntime": [y * 2]}
    suite_int8.judge(Workload("a", path, feeds, original=path))(row, outputs)
    assert (not results.problems([row])) == passes
    assert row.results["onnxruntime"].quantisation_error == pytest.approx(1)


def test_a_model_is_written_whole_and_once(tmp_path):
    def fail(path):
        path.write_text("half")
        raise OSError("full")

    with pytest.raises(OSError, match="full"):
        write_once(tmp_path / "m", fail)
    assert not list(tmp_path.iterdir())
    write_once(tmp_path / "m", lambda path: path.write_text("whole"))
    write_once(tmp_path / "m", fail)
    assert (tmp_path / "m").read_text() == "whole"
