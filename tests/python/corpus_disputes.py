"""The cases of the corpus on which an oracle gives another answer, and why the corpus stands."""

import re

from oracle import onnx_reference, onnxruntime

ORT, REFERENCE, BOTH = [onnxruntime], [onnx_reference], [onnxruntime, onnx_reference]

# The oracles, a pattern for the cases' names, and the reason.
DISPUTES = [
    # Old opsets.
    (
        REFERENCE,
        r"(add|and|or|xor|greater)_legacy_axis.*",
        "Before opset 7, `axis` says where B lines up with A. The evaluator ignores it.",
    ),
    (
        REFERENCE,
        r"(log)?softmax_default_axis_v11?|hardmax_flattens_v11?",
        "Before opset 13 the input is flattened to a matrix at `axis`, 1 by default.",
    ),
    (
        REFERENCE,
        r"batch_norm_(images|folds_into_a_convolution)_v9",
        "With one output the node infers; the evaluator mixes in the batch's statistics.",
    ),
    (
        ORT,
        r"batch_norm_training_v[79]",
        "The last output is specified as a variance. onnxruntime gives an inverse deviation.",
    ),
    (
        REFERENCE,
        r"unsqueeze_v11?",
        "Axes are places in the output, in any order. The evaluator inserts them one by one.",
    ),
    (
        REFERENCE,
        r"selu_defaults_v1",
        "Version 1 has its own, shorter defaults; the evaluator uses those of version 6.",
    ),
    (
        REFERENCE,
        r"prelu_per_channel_v6",
        "Before opset 7 a vector of slopes is one for each channel, not broadcast from the end.",
    ),
    (
        REFERENCE,
        r"attention_mask_of_one_key_repeats_v23_.*",
        "In version 23 the mask broadcasts; the evaluator pads it, as later versions do.",
    ),
    # Inputs and attributes that the evaluator ignores.
    (
        REFERENCE,
        r"(rnn|gru|lstm)_(v\d+|b?float\d+|.*_padded(_batch_first)?|no_features|last_state_alone)|"
        r"gru_variant",
        "sequence_lens gives the length of each sequence of the batch.",
    ),
    (
        REFERENCE,
        r"(rnn|gru|lstm)_clip|gru_default_parameters|lstm_variant(_without_biases)?|"
        r"lstm_parameters_go_to_the_functions_that_take_them",
        "clip, input_forget and the activations with their parameters all enter the equations.",
    ),
    (
        REFERENCE,
        r"attention_reports_stage_0",
        "Mode 0 is the raw product; the evaluator gives it after softcap.",
    ),
    (
        REFERENCE,
        r"dequantizelinear_from_float4_e2m1fn",
        "The formula subtracts the zero point for every type.",
    ),
    (
        REFERENCE,
        r"quantizelinear_divides_in_the_type_of_the_scale",
        "Without `precision`, the division has the scale's type.",
    ),
    # Shapes and indices.
    (
        REFERENCE,
        r"qlinearconv_(dilated_line|no_input_channels)_uint8_int8",
        "The output has the input's rank; the evaluator adds an axis.",
    ),
    (
        ORT,
        r"matmulinteger_no_depth_uint8_int8",
        "An empty sum is 0; onnxruntime leaves the output unwritten.",
    ),
    (
        ORT,
        r"slice_backward_to_int64_max.*",
        "With a negative step, the end is clamped to at most the last index.",
    ),
    (
        REFERENCE,
        r"slice_backward_from_before.*",
        "With a negative step, the start is clamped to at least 0, unlike in NumPy.",
    ),
    (
        ORT,
        r"squeeze_no_axes_listed",
        "All unit axes go only if `axes` is not given; an empty list names none.",
    ),
    (
        ORT,
        r"maxpool_valid_ignores_ceil_mode",
        "The specified size for VALID is the same in both modes.",
    ),
    (
        REFERENCE,
        r"averagepool_counts_padding_but_not_overhang|fused_pool_takes_average_with_padding",
        "count_include_pad counts the padding, not what a window of ceil_mode has beyond it.",
    ),
    (
        REFERENCE,
        r"(fused|quantized)_pool_leaves_indices",
        "Indices are positions in the whole flattened input.",
    ),
    (
        REFERENCE,
        r"tf_idf_(weights_of_what_occurs|weighted_counts)",
        "Weights are in the order of the pool, not of the output.",
    ),
    (ORT, r"nonzero_scalar_has_no_rows", "A scalar is specified to give the shape (0, N)."),
    (
        REFERENCE,
        r"sequence_insert_at_2",
        "The sequence's length is a valid position, and means its end.",
    ),
    (REFERENCE, r"onehot_truncates_a_scalar", "Indices and depth are cast to int64 before use."),
    # Control flow and containers.
    (
        REFERENCE,
        r"loop_(ends_by_(count|condition)|with_a_condition_alone)",
        "A scan output has one axis more than its slices; the evaluator gives scalars two.",
    ),
    (
        REFERENCE,
        r"loop_carried_(value|rank)_grows_[13]_times|loop_(nested|body_unwraps_an_optional)|"
        r"loop_a_change_reaches_another_value_late|loop_ignores_a_wrongly_declared_shape|"
        r"local_functions_a_loop_inside_calls_another_function|"
        r"release_only_a_loop_body_still_reads_it",
        "A loop with no condition runs for its trip count; the evaluator does not run it.",
    ),
    (
        ORT,
        r"loop_no_iterations_infers_the_shape",
        "A scan output has one axis more than its slices, even if there are none.",
    ),
    (ORT, r"loop_string", "Each iteration gives the string; onnxruntime loses the second."),
    (
        REFERENCE,
        r"split_to_sequence_as_pytorch_unbinds",
        "The text ignores keepdims if `split` is given. Lampo departs from it for the scalar 1,"
        " as onnxruntime does, because PyTorch exports unbind so.",
    ),
    (
        REFERENCE,
        r"optional_(?!get|has).*",
        "The evaluator represents the result of Optional as a list of one item.",
    ),
    (
        BOTH,
        r"local_functions_overloads_are_told_apart",
        "A call names its function by domain, name and overload together.",
    ),
    (
        ORT,
        r"group_query_without_a_present",
        "Leaving out optional outputs does not change the first. With them, onnxruntime agrees.",
    ),
    (
        ORT,
        r"matmul_nbits_reordered_blocks",
        "Zero points are subtracted with or without g_idx. With it, onnxruntime drops packed ones.",
    ),
    # Types and text.
    (
        ORT,
        r"constant_float4_e2m1fn",
        "The output has the type of the value; onnxruntime gives packed bytes.",
    ),
    (
        REFERENCE,
        r"pad_strings_with_empty_ones|centercroppad_.*_string|trilu_upper_string",
        "The evaluator fills a tensor of strings with the number 0, not with empty strings.",
    ),
    (REFERENCE, r"reduce_sum_square_axes_apart_u?int32", "The output has the input's type."),
    (
        REFERENCE,
        r"cast_(from_(float\d+|bool)_to_string|to_string_from_float\d+|floats_to_text)",
        "A number's text is only specified as plain notation; the evaluator's is Python's.",
    ),
    (REFERENCE, r"cast_to_bool_from_string", '"0" is the number zero, and zero is false.'),
    (
        ORT,
        r"cast_text_to_integers",
        "Scientific notation is specified as readable. onnxruntime stops at the letter.",
    ),
    (
        REFERENCE,
        r"cast_power_of_two_.*",
        "The table for float8e8m0 saturates infinity, and gives NaN below the range otherwise.",
    ),
    # Arithmetic that the oracle does less exactly than the formula.
    (
        BOTH,
        r"reduce_(mean|sum)_is_exact_int64|gemm_large_integers_stay_exact|"
        r"range_across_all_of_int64|pow_huge_unsigned_exponent|pow_integers_are_exact_and_wrap",
        "The exact integer is representable; the oracle overflows or goes through float64.",
    ),
    (
        BOTH,
        r"reduce_(l2|mean)_of_huge_float(32|64)|lp_norm_huge_and_tiny|"
        r"mean_whose_sum_overflows_float16",
        "The result is representable; the oracle's intermediate value overflows or underflows.",
    ),
    (
        BOTH,
        r"group_norm_ramps|layer_norm_mean_dwarfs_the_deviation",
        "The mean is far larger than the deviation, so the oracle's float32 cancels.",
    ),
    (
        ORT,
        r"swish_composed_not_divided",
        "It divides by a sigmoid near 0, of which onnxruntime keeps few digits.",
    ),
    (
        ORT,
        r"matmulinteger_(deep_uint8_int8|pairs_exceed_16_bits)|qgemm_to_floats|"
        r"dynamic_quantize_matmul_(per_column|by_an_input|shares_its_codes)|"
        r"matmul_integer_to_float_(per_tensor|swapped_scales|batched|float16)|"
        r"qattention_(float32|float16|past_and_present)|integer_linear_dynamic_(with_one_scale|"
        r"takes_the_sum_of_a_skip_norm|not_scaled_by_rows|not_with_sums_in_use)",
        "Products are summed in 32 bits. On some processors onnxruntime saturates pairs at 16.",
    ),
    (
        ORT,
        r"qlinear_(add_rounds_ties_to_even|mul)_u?int8_(lowered|scales_as_inputs)",
        "A tie goes to the even number before the zero point is added, as in QuantizeLinear. "
        "onnxruntime adds it first.",
    ),
    (
        REFERENCE,
        r"quantizelinear_to_u?int\d+",
        "The result saturates; the evaluator first casts to int32, which overflows.",
    ),
    (
        REFERENCE,
        r"flex_attention_scale",
        "The scale may be negative; the evaluator gives NaN, as from its square root.",
    ),
    (
        REFERENCE,
        r"stft_of_a_real_signal_without_its_last_axis",
        "Exporters write such a signal and onnxruntime runs it. The evaluator loses the batch.",
    ),
    (
        ORT,
        r"stft_spectrogram",
        "The exact value is 0, and onnxruntime's float32 sum is off by just over 1e-5.",
    ),
    (
        ORT,
        r"normalizer_L2_squares_beyond_float32",
        "The result is representable; the squares overflow in onnxruntime.",
    ),
    # Images and random values.
    (
        ORT,
        r"bernoulli_(to_.*|large)",
        "The input is the probability of a 1. onnxruntime gives a 0 with it.",
    ),
    (REFERENCE, r"dropout_copies_v7", "In version 7 the mask has the input's type."),
    (
        REFERENCE,
        r"grid_sample_linear_u?int\d+",
        "Integers are interpolated too; the evaluator gives zeros.",
    ),
    (REFERENCE, r"resize_(nearest|linear)_complex\d+", "The evaluator drops the imaginary part."),
    (
        ORT,
        r"resize_keeps_aspect_ratio",
        "not_larger takes the smallest of the axes' scales; onnxruntime does not resize.",
    ),
    (REFERENCE, r"roi_align_v10_does_not_shift", "The shift by half a pixel came with version 16."),
    (
        REFERENCE,
        r"image_decoder_pgm_of_16_bits",
        "Samples are relative to the maximum in the header; the evaluator clips them at 255.",
    ),
    # ai.onnx.ml and training.
    (
        REFERENCE,
        r"(feature_vectorizer_pads_and_cuts|linear_(classifier|regressor)|normalizer_(MAX|L1|L2))_(int32|int64|float64)|"
        r"(svm_(classifier|regressor)|scaler(_all_features_alike)?|tree_regressor)_(int32|int64|float64)",
        "The schema makes the output float32, whatever the input is.",
    ),
    (
        REFERENCE,
        r"adam_step_[12]_float32|momentum_broadcasts_and_mixes_types",
        "A new value has the type of the old one; the evaluator widens it.",
    ),
    (
        REFERENCE,
        r"dict_vectorizer_.*",
        "The output has the type of the map's values. The text calls it 1-D, but converters and"
        " onnxruntime use one row of a matrix, and so does Lampo.",
    ),
    (
        REFERENCE,
        r"label_encoder_nan_and_zero_as_keys_v4",
        "A NaN key is specified to match any NaN.",
    ),
    (ORT, r"label_encoder_last_of_equal_keys_v4", "The last of equal keys is specified to win."),
    (REFERENCE, r"normalizer_MAX_float32", "The divisor is max(X), not the largest magnitude."),
    (
        REFERENCE,
        r"one_hot_encoder_whole_parts_float32",
        "Numbers are cast to integers before the look-up.",
    ),
    (
        REFERENCE,
        r"linear_regressor_large",
        "With no intercepts nothing is added; the evaluator gives NaN.",
    ),
    (
        REFERENCE,
        r"svm_regressor_radial",
        "A vector is one example; the evaluator takes each element for one.",
    ),
    (
        BOTH,
        r"tree_(ensemble|regressor)_NEQ_missing_0",
        "NaN is specified to take the false branch unless nodes_missing_value_tracks_true says "
        "otherwise. The oracles compare it, and find it unequal.",
    ),
    (
        BOTH,
        r"tree_regressor_(SUM|AVERAGE|MIN|MAX)",
        "base_values are added to every target, one that no leaf votes for included.",
    ),
    (
        BOTH,
        r"tree_classifier_a_score_for_each_class|svm_classifier_without_support_vectors",
        "A label is one of the class labels, not an index.",
    ),
    (
        REFERENCE,
        r"linear_classifier_one_function|tree_classifier_(one_margin|only_the_second_class)",
        "How one score stands for two classes is unspecified: Lampo follows onnxruntime.",
    ),
    # Where the specification is silent.
    (
        ORT,
        r"reduce_(sum|prod)_wraps_int(32|64)",
        "Overflow is unspecified: Lampo wraps, as NumPy does.",
    ),
    (
        ORT,
        r"affine_grid_aligned_corners",
        "With aligned corners, an axis of one point has no specified place: Lampo follows the "
        "evaluator.",
    ),
    (
        ORT,
        r"dropout_copies_v(7|10)",
        "The mask of inference is unspecified here; later versions make it all ones.",
    ),
    (
        BOTH,
        r"non_max_suppression_drops_nan_scores|resize_crop_with_wild_roi",
        "NaN is unspecified: Lampo neither selects such a score nor samples at such a place.",
    ),
    (
        ORT,
        r"linear_regressor_softmax_zero",
        "Scores that are all zero are unspecified: Lampo gives no NaN for them.",
    ),
    (
        BOTH,
        r"nll_loss_mean_of_nothing|reduce_mean_(empty_axis|of_nothing_int32)|"
        r"averagepool_leaves_padding_out|fused_pool_takes_windows_in_the_padding",
        "The mean of no values is undefined.",
    ),
    (
        ORT,
        r"(reduce_(max|min)_nan|globalmaxpool_nan_wins|(hardmax|logsoftmax)_extremes)_float\d+",
        "NaN is unspecified: Lampo lets it win, as NumPy does.",
    ),
    (
        ORT,
        r"arg(max|min)_first_nan_wins|unique_nans_and_zeros_are_equal",
        "The order of NaN is unspecified: Lampo follows NumPy.",
    ),
    (
        REFERENCE,
        r"det_nan|scatterelements_(max|min)_keeps_nan",
        "NaN is unspecified: Lampo passes it on.",
    ),
    (
        REFERENCE,
        r"pow_to_the_constant_0.5",
        "pow(-inf, 0.5) is inf in IEEE 754; NumPy takes a square root.",
    ),
    (
        REFERENCE,
        r"batch_norm_with_no_variance_is_not_folded",
        "It divides by zero. As in onnxruntime, the infinite scale and offset give NaN.",
    ),
    (
        ORT,
        r"clip_(without_bounds|from_below|from_above)_float\d+",
        "The text makes an absent bound the largest finite number, but the operator's function "
        "body applies none, and so keeps infinities. Lampo follows the body.",
    ),
]


def is_disputed(oracle, case_name):
    return any(oracle in who and re.fullmatch(names, case_name) for who, names, _ in DISPUTES)
