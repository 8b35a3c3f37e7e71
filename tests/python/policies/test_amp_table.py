"""Pins each operator's mixed-precision policy, so that a new operator needs a decision."""

from lampo.onnx import defs

PROMOTE = """
Attention CausalConvWithState Conv ConvTranspose Einsum FlexAttention FusedConv FusedMatMul GRU Gemm
GroupQueryAttention GroupedMatMul LSTM LinearAttention MatMul MatMulNBits MultiHeadAttention RNN
"""

FORCE_FLOAT32 = {
    "steep, or quick to overflow": """
        Acos Acosh Asin Atanh Cosh Exp Expm1 Log Log1p Mod Pow Reciprocal Sinh Softplus Tan""",
    "long sums and products": """
        CumProd CumSum DFT Det GlobalLpPool LogCumSumExp LpPool ReduceL1 ReduceL2 ReduceLogSum
        ReduceLogSumExp ReduceMean ReduceProd ReduceSum ReduceSumSquare STFT""",
    "norms, probabilities and losses": """
        BatchNormalization Bernoulli GroupNormalization InstanceNormalization LRN LayerNormalization
        LogSoftmax LpNormalization MeanVarianceNormalization Multinomial NegativeLogLikelihoodLoss
        RMSNormalization SimplifiedLayerNormalization SkipLayerNormalization
        SkipSimplifiedLayerNormalization Softmax SoftmaxCrossEntropyLoss""",
    "coordinates and generated tables": """
        AffineGrid BlackmanWindow DeformConv GridSample HammingWindow HannWindow MaxRoiPool
        MelWeightMatrix NonMaxSuppression Range RoiAlign""",
    "scales of codes": """
        DequantizeLinear DequantizePacked DynamicQuantizeLinear QLinearConv QLinearMatMul
        QuantizeLinear""",
    "scales of onnxruntime's codes": """
        QEmbedLayerNormalization QLinearAdd QLinearAveragePool QLinearConcat
        QLinearGlobalAveragePool QLinearLeakyRelu QLinearMul QLinearSigmoid QLinearSoftmax
        QLinearWhere""",
    "scales of sums of codes": """
        DynamicQuantizeLSTM DynamicQuantizeMatMul MatMulIntegerToFloat QAttention QGemm""",
    "small updates": "Adagrad Adam Momentum",
    "classical models, whose parameters are float32 attributes": """
        LinearClassifier LinearRegressor Normalizer SVMClassifier SVMRegressor Scaler TreeEnsemble
        TreeEnsembleClassifier TreeEnsembleRegressor""",
}

KEEP_INPUT = {
    "gentle arithmetic": """
        Abs Add Asinh Atan Ceil Celu Clip Cos Div Dropout Elu Erf Floor GeGLU Gelu HardSigmoid
        HardSwish LeakyRelu Max Mean Min Mish Mul Neg PRelu Relu RotaryEmbedding Round Selu Shrink
        Sigmoid Sign Sin Softsign Sqrt Sub Sum SwiGLU Swish Tanh ThresholdedRelu""",
    "forms of GELU": "BiasGelu FastGelu QuickGelu",
    "a cast would copy whole tables": "EmbedLayerNormalization GatherBlockQuantized",
    "means of neighbours": "AveragePool Col2Im GlobalAveragePool Resize Upsample",
    "comparing and choosing": """
        ArgMax ArgMin Compress Equal GlobalMaxPool Greater GreaterOrEqual Hardmax IsInf IsNaN Less
        LessOrEqual MaxPool NonZero ReduceMax ReduceMin TopK Unique Where""",
    "moving elements": """
        CenterCropPad Concat DepthToSpace Expand Flatten Gather GatherElements GatherND Identity
        MaxUnpool OneHot Pad Reshape ReverseSequence Scatter ScatterElements ScatterND Shape Size
        Slice SpaceToDepth Split Squeeze TensorScatter Tile Transpose Trilu Unsqueeze""",
    "the node names its own type": """
        BitCast Cast CastLike Constant ConstantOfShape EyeLike RandomNormal RandomNormalLike
        RandomUniform RandomUniformLike""",
    "containers and control": """
        ConcatFromSequence If Loop Optional OptionalGetElement OptionalHasElement Scan SequenceAt
        SequenceConstruct SequenceEmpty SequenceErase SequenceInsert SequenceLength SequenceMap
        SplitToSequence""",
    "replaced by other nodes": "Gradient",
    "no 16-bit float to choose": """
        And ArrayFeatureExtractor Binarizer BitShift BitwiseAnd BitwiseNot BitwiseOr BitwiseXor
        CastMap CategoryMapper ConvInteger DictVectorizer FeatureVectorizer ImageDecoder Imputer
        LabelEncoder MatMulInteger Not OneHotEncoder Or Pack RegexFullMatch StringConcat
        StringNormalizer StringSplit TfIdfVectorizer Tokenizer Unpack Xor ZipMap""",
}

BUILT_IN_DOMAINS = (
    "",
    "ai.onnx.ml",
    "ai.onnx.preview",
    "ai.onnx.preview.training",
    "com.microsoft",
)


def test_every_version_of_every_operator_has_the_policy_in_the_table():
    groups = [[PROMOTE], KEEP_INPUT.values(), FORCE_FLOAT32.values()]
    table = {
        name: policy
        for policy, lists in zip(defs.AmpPolicy, groups, strict=True)
        for name in " ".join(lists).split()
    }
    schemas = [s for s in defs.get_all_schemas_with_history() if s.domain in BUILT_IN_DOMAINS]
    assert len(schemas) > 500
    wrong = [(s.name, s.since_version) for s in schemas if table.get(s.name) != s.amp_policy]
    assert wrong == []
