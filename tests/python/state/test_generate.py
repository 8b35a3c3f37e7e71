"""lampo.generate gives the tokens of a plain loop in onnxruntime."""

import json
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from onnx import load_model_from_string
from tokenizers import Tokenizer, models, pre_tokenizers

import lampo
from small_decoders import FORMS, POSITIONS, VOCABULARY, OracleDecoder, small_decoder
from small_models import ROOT

PROMPT = [3, 14, 15, 9, 26, 5, 35]


@pytest.fixture(scope="module")
def session():
    return lampo.InferenceSession(small_decoder("concat"))


@pytest.mark.parametrize("form", FORMS)
def test_greedy_tokens_agree_and_no_cache_is_copied(form, tmp_path):
    model = small_decoder(form)
    expected = OracleDecoder(model).greedy(PROMPT, 30)
    assert len(set(expected)) >= 5
    options = lampo.SessionOptions()
    options.enable_profiling, options.profile_file_prefix = True, str(tmp_path / "trace")
    session = lampo.InferenceSession(model, options)
    assert list(lampo.generate(session, PROMPT, max_new_tokens=30)) == expected
    events = json.loads(Path(session.end_profiling()).read_text("utf-8"))
    nodes = [event["args"] for event in events if event["cat"] == "Node"]
    # Only the last token's run sees a cache of 36 positions.
    readers = [node for node in nodes if re.search(r"\b36, [\d, ]*16\]", node["signature"])]
    assert readers
    for node in readers:
        assert (
            node["op_name"] == "Reshape"
            or "Attention" in node["op_name"]
            or (
                node["op_name"] == "Concat"
                and re.search(r"-> float32\[(1, )?36,", node["signature"])
            )
        )


def test_a_model_that_takes_one_token_reads_the_prompt_in_turn():
    session = lampo.InferenceSession(small_decoder("concat", new=1))
    expected = OracleDecoder(small_decoder("concat")).greedy(PROMPT, 10)
    assert list(lampo.generate(session, PROMPT, 10)) == expected


def test_the_plain_path_and_float16_generate_too():
    model = small_decoder("shared_heads")
    expected = OracleDecoder(model).greedy(PROMPT, 3)
    options = lampo.SessionOptions()
    options.graph_optimization_level = lampo.GraphOptimizationLevel.ORT_DISABLE_ALL
    assert list(lampo.generate(lampo.InferenceSession(model, options), PROMPT, 3)) == expected
    options = lampo.SessionOptions()
    options.autocast = "float16"
    assert list(lampo.generate(lampo.InferenceSession(model, options), PROMPT, 3)) == expected


@pytest.mark.parametrize("given", [tuple(PROMPT), [PROMPT], np.int32(PROMPT), np.array([PROMPT])])
def test_a_prompt_may_have_any_usual_form(session, given):
    assert list(lampo.generate(session, given, 3)) == list(lampo.generate(session, PROMPT, 3))


def test_a_seed_repeats_the_draws_in_any_thread(session):
    def draw(seed):
        return list(lampo.generate(session, PROMPT, 20, top_p=0.95, seed=seed))

    with ThreadPoolExecutor(4) as pool:
        drawn = list(pool.map(draw, [1, 2, None] * 4))
    assert drawn[0::3] == [draw(1)] * 4
    assert len({tuple(tokens) for tokens in drawn}) == 6


def test_draws_stay_among_the_likeliest(session):
    oracle, ranks, unread = OracleDecoder(small_decoder("concat")), set(), PROMPT
    for token in lampo.generate(session, PROMPT, 40, temperature=5, top_k=3, seed=0):
        ranks.add(np.argsort(-oracle.step([unread])[0, -1]).tolist().index(token))
        unread = [token]
    assert ranks == {0, 1, 2}


def test_a_sequence_beyond_the_positions_is_an_error(session):
    with pytest.raises(lampo.InvalidArgumentError, match=f"sequence of {POSITIONS + 5} tokens"):
        next(lampo.generate(session, [1] * (POSITIONS + 5)))
    tokens = lampo.generate(session, [1] * (POSITIONS - 1), 10**15)
    assert len([next(tokens), next(tokens)]) == 2
    with pytest.raises(lampo.InvalidArgumentError, match=f"sequence of {POSITIONS + 1} tokens"):
        next(tokens)


def test_a_sequence_beyond_the_memory_limit_is_refused_before_its_first_token():
    model = small_decoder("concat")
    options = lampo.SessionOptions()
    options.intra_op_num_threads, options.memory_limit = 1, 2_000_000
    session = lampo.InferenceSession(model, options)
    assert list(lampo.generate(session, PROMPT, 9)) == OracleDecoder(model).greedy(PROMPT, 9)
    # Each position takes 1,024 bytes.
    with pytest.raises(lampo.OutOfMemoryError, match=r"room for 2006, does not fit.*memory_limit"):
        next(lampo.generate(session, PROMPT, 2000))


def test_a_model_that_is_no_decoder_is_refused():
    with pytest.raises(lampo.InvalidArgumentError, match=r"not a decoder.*past"):
        lampo.generate(lampo.InferenceSession(ROOT / "examples/digits/digits.onnx"), PROMPT)
    model = load_model_from_string(small_decoder("concat"))
    model.graph.input.add().CopyFrom(model.graph.input[0])
    model.graph.input[-1].name = "token_type_ids"
    with pytest.raises(lampo.InvalidArgumentError, match=r'not a decoder.*"token_type_ids"'):
        lampo.generate(lampo.InferenceSession(model), PROMPT)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"input_ids": []}, "the prompt is empty"),
        ({"input_ids": [VOCABULARY]}, "from 0 to 49"),
        ({"input_ids": [-1]}, "from 0 to 49"),
        ({"input_ids": [1.5]}, "an int"),
        ({"input_ids": "Hello"}, "tokenise it first"),
        ({"input_ids": [[1], [2]]}, "holds 2 sequences"),
        ({"max_new_tokens": -1}, "cannot be negative"),
        ({"temperature": -1}, "temperature is -1"),
        ({"temperature": float("nan")}, "temperature is nan"),
        ({"temperature": "hot"}, "a number"),
        ({"top_k": -1}, "top_k is -1"),
        ({"top_p": 0}, "top_p is 0"),
        ({"seed": -1}, "seed is -1"),
        ({"stop_tokens": [99]}, "stop_tokens has the token 99"),
    ],
)
def test_bad_arguments_are_refused_by_the_call(session, arguments, message):
    with pytest.raises(lampo.Error, match=message):
        lampo.generate(session, **({"input_ids": PROMPT} | arguments))


def test_the_example_streams_text(tmp_path):
    words = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
    tokenizer = Tokenizer(models.WordLevel({word: i for i, word in enumerate(words)}, "zero"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    folder = ROOT / "examples/generation"
    command = [sys.executable, folder / "complete.py", folder / "sums.onnxtxt"]
    command += [tmp_path / "tokenizer.json", "one two", "--stop", "four"]
    assert subprocess.check_output(command, text=True) == "one two three six two four\n"
