"""Models that onnxruntime's own quantisers wrote are as accurate in Lampo as in onnxruntime."""

import numpy as np
import pytest

import accuracy
import quantize
import seeded_networks
from agreement_hub import check_outputs

IDS = {"input_ids": np.random.default_rng(0).integers(seeded_networks.VOCABULARY, size=(3, 30))}


@pytest.mark.parametrize("form", ["QOperator", "QDQ"])
def test_static_quantisation(form, tmp_path):
    original = seeded_networks.save_convolutional(tmp_path / "float.onnx")
    quantize.statically(original, tmp_path / "int8.onnx", [seeded_networks.images(1)], form)
    assert not check_outputs(tmp_path / "int8.onnx", seeded_networks.images(2), original).problems


def test_dynamic_quantisation_of_convolutions(tmp_path):
    original = seeded_networks.save_convolutional(tmp_path / "float.onnx")
    quantize.dynamically(original, tmp_path / "int8.onnx")
    assert not check_outputs(tmp_path / "int8.onnx", seeded_networks.images(2), original).problems


def test_dynamic_quantisation_of_a_decoder(tmp_path):
    original = seeded_networks.save_decoder(tmp_path / "float.onnx")
    quantize.dynamically(original, tmp_path / "int8.onnx")
    assert not check_outputs(tmp_path / "int8.onnx", IDS, original).problems


@pytest.mark.parametrize("level", [None, 4])
def test_a_decoder_with_int4_weights(level, tmp_path):
    path = tmp_path / "int4.onnx"
    quantize.to_int4(seeded_networks.save_decoder(tmp_path / "float.onnx"), path, level)
    assert not check_outputs(path, IDS, accuracy.with_float_activations(path)).problems
