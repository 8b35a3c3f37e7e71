# Written by scripts/write_op_stubs.py from the schemas; `./dev generate` runs it.
# fmt: off
# ruff: noqa
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from numpy.typing import ArrayLike, DTypeLike, NDArray

from lampo._namespaces import Namespace
from lampo._tensor import Tensor
from lampo.onnx import GraphProto, SparseTensorProto, TensorProto, TypeProto

_Input: TypeAlias = ArrayLike | Sequence[ArrayLike] | Mapping[Any, Any]
_Target: TypeAlias = NDArray[Any] | Tensor

def __getattr__(name: str) -> Callable[..., Any]: ...  # operators that are registered later
def domain(name: str) -> Namespace: ...

def Abs(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The magnitude; the smallest integer stays as it is.'
def Acos(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The angle in [0, pi] whose cosine is x.'
def Acosh(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The inverse of the hyperbolic cosine; NaN below 1.'
def Add(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A + B. Integers wrap around.'
def AffineGrid(theta: _Input, size: _Input, *, align_corners: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Makes a grid for GridSample by applying affine maps to the coordinates of an image's pixels. With align_corners, the only pixel of an axis is at -1."
def And(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'True where both A and B are.'
def ArgMax(data: _Input, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Finds where the largest element along an axis is. As in NumPy, a NaN wins.'
def ArgMin(data: _Input, *, axis: int = 0, keepdims: int = 1, select_last_index: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Finds where the smallest element along an axis is. As in NumPy, a NaN wins.'
def Asin(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The angle in [-pi/2, pi/2] whose sine is x.'
def Asinh(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The inverse of the hyperbolic sine.'
def Atan(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The angle in [-pi/2, pi/2] whose tangent is x.'
def Atanh(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The inverse of the hyperbolic tangent; NaN outside [-1, 1].'
def Attention(Q: _Input, K: _Input, V: _Input, attn_mask: _Input | None = None, past_key: _Input | None = None, past_value: _Input | None = None, nonpad_kv_seqlen: _Input | None = None, *, is_causal: int = 0, q_num_heads: int | None = None, kv_num_heads: int | None = None, qk_matmul_output_mode: int = 0, scale: float | None = None, softcap: float = 0.0, softmax_precision: int | DTypeLike | None = None, left_window_size: int = -1, right_window_size: int = -1, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    "Computes softmax(scale * Q * K' + mask) * V for each head; consecutive query heads may share a head of K and V. The first query's position is that of the first key after the past ones. A query that sees no key gives zeros. An infinity or NaN in a hidden key or value may or may not reach the result."
def AveragePool(X: _Input, *, kernel_shape: Sequence[int], strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, auto_pad: str = 'NOTSET', ceil_mode: int = 0, dilations: Sequence[int] | None = None, count_include_pad: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes the mean of each window, channel by channel. What hangs over the end of the padding never counts, and a window with nothing gives 0.'
def BatchNormalization(X: _Input, scale: _Input, B: _Input, input_mean: _Input, input_var: _Input, *, epsilon: float = 1e-05, momentum: float = 0.9, training_mode: int = 0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'Computes (X - mean) / sqrt(variance + epsilon) * scale + B for each channel. Inference uses the given mean and variance. Training uses those of the batch, and blends them into the given ones; in versions 7 and 9 a node trains if it has outputs besides Y.'
def Bernoulli(input: _Input, *, dtype: int | DTypeLike | None = None, seed: float | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Draws 1 with the given probability, and 0 otherwise.'
def BitCast(input: _Input, *, to: int | DTypeLike, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Reads the bits of each element as another type of the same width. As a bool, any byte but zero becomes 1.'
def BitShift(X: _Input, Y: _Input, *, direction: str, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Moves the bits of X by Y places. A right shift brings in copies of the sign bit. A negative Y, or one of the type's width or more, moves every bit out."
def BitwiseAnd(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Sets the bits that are set in both A and B.'
def BitwiseNot(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Flips every bit.'
def BitwiseOr(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Sets the bits that are set in A or B.'
def BitwiseXor(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Sets the bits in which A and B differ.'
def BlackmanWindow(size: _Input, *, output_datatype: int | DTypeLike = 1, periodic: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The window 0.42 - 0.5 cos(t) + 0.08 cos(2 t), where t is 2 pi n / period for element n. A symmetric window of size 1 has no period and is NaN. Integer types round toward zero.'
def Cast(input: _Input, *, to: int | DTypeLike, saturate: int = 1, round_mode: str = 'up', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Converts each element to another type. A float goes to the nearest float, or toward zero to an integer; integers wrap around; all but zero is true. Strings hold decimal numbers, INF, -INF or NaN.'
def CastLike(input: _Input, target_type: _Input, *, saturate: int = 1, round_mode: str = 'up', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Converts as Cast does, to the element type of another tensor.'
def CausalConvWithState(input: _Input, weight: _Input, bias: _Input | None = None, past_state: _Input | None = None, *, activation: str = 'none', dilation: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> tuple[Any, Any]:
    'Filters each channel on its own, with the last tap on the current sample and the others on earlier ones. The state lets a signal be fed in pieces.'
def Ceil(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Rounds up to a whole number.'
def Celu(X: _Input, *, alpha: float = 1.0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'alpha * (exp(x / alpha) - 1) below zero, else x.'
def CenterCropPad(input_data: _Input, shape: _Input, *, axes: Sequence[int] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Crops both ends of axes, or pads them with zeros, to reach given sizes. An odd element is removed or added at the end.'
def Clip(input: _Input, min: _Input | None = None, max: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Raises each element to at least min, and then lowers it to at most max. NaN stays.'
def Col2Im(input: _Input, image_shape: _Input, block_shape: _Input, *, strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, dilations: Sequence[int] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Lays sliding blocks back onto an image and sums them where they overlap. Integers wrap, bools are joined by or, and strings are joined end to end.'
def Compress(input: _Input, condition: _Input, *, axis: int | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Keeps the slices along an axis for which a condition is true, like numpy.compress.'
def Concat(*inputs: _Input, axis: int, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Joins tensors end to end along one axis, like numpy.concatenate.'
def ConcatFromSequence(input_sequence: _Input, *, axis: int, new_axis: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Joins the tensors of a sequence along an axis, or stacks them along a new one. An empty sequence is an error.'
def Constant(*, value: ArrayLike | TensorProto | None = None, sparse_value: SparseTensorProto | None = None, value_float: float | None = None, value_floats: Sequence[float] | None = None, value_int: int | None = None, value_ints: Sequence[int] | None = None, value_string: str | None = None, value_strings: Sequence[str] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Gives the tensor that is written in its one attribute.'
def ConstantOfShape(input: _Input, *, value: ArrayLike | TensorProto | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Makes a tensor of a given shape with one value everywhere, like numpy.full.'
def Conv(X: _Input, W: _Input, B: _Input | None = None, *, kernel_shape: Sequence[int] | None = None, strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, auto_pad: str = 'NOTSET', dilations: Sequence[int] | None = None, group: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Slides filters over an image with any number of spatial axes, and sums the products under each window. Filters are not flipped, and padding counts as zero.'
def ConvInteger(x: _Input, w: _Input, x_zero_point: _Input | None = None, w_zero_point: _Input | None = None, *, kernel_shape: Sequence[int] | None = None, strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, auto_pad: str = 'NOTSET', dilations: Sequence[int] | None = None, group: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Conv of images and filters less their zero points, which are 0 if absent. Padding adds nothing. The sums are exact, and wrap at 32 bits.'
def ConvTranspose(X: _Input, W: _Input, B: _Input | None = None, *, kernel_shape: Sequence[int] | None = None, strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, auto_pad: str = 'NOTSET', dilations: Sequence[int] | None = None, group: int = 1, output_padding: Sequence[int] | None = None, output_shape: Sequence[int] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "The transpose of Conv: each pixel, times the filters, is added to a window of the result. Padding is cut from the result, and with SAME padding each length is the input's times the stride. Every version splits odd padding as opset 11 does."
def Cos(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The cosine of an angle in radians.'
def Cosh(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The hyperbolic cosine.'
def CumProd(x: _Input, axis: _Input, *, exclusive: int = 0, reverse: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Running products along an axis. Integers wrap around; narrow floats are multiplied in float32.'
def CumSum(x: _Input, axis: _Input, *, exclusive: int = 0, reverse: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Running sums along an axis. Integers wrap around; narrow floats are summed in float32.'
def DFT(input: _Input, dft_length: _Input | None = None, axis: _Input | None = None, *, inverse: int = 0, onesided: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "The discrete Fourier transform along one axis, like numpy.fft's fft and ifft or, when one-sided, rfft and irfft. It takes O(n log n) time for every length up to 2^31."
def DeformConv(X: _Input, W: _Input, offset: _Input, B: _Input | None = None, mask: _Input | None = None, *, kernel_shape: Sequence[int] | None = None, strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, dilations: Sequence[int] | None = None, group: int = 1, offset_group: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A convolution in which each tap of each window is moved by an offset of its own, and reads the image there by linear interpolation. A tap outside the image, or moved by NaN, reads zero.'
def DepthToSpace(input: _Input, *, blocksize: int, mode: str = 'DCR', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Spreads the depth of each pixel over a block of pixels, making images larger.'
def DequantizeLinear(x: _Input, x_scale: _Input, x_zero_point: _Input | None = None, *, axis: int = 1, block_size: int = 0, output_dtype: int | DTypeLike = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    '(x - x_zero_point) * x_scale, computed in float32 and then rounded to the result.'
def DequantizePacked(x: _Input, *, format: str, shape: Sequence[int], output_dtype: int | DTypeLike = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Decodes a tensor stored in one of GGUF's block formats. The arithmetic is float32, and its results are converted once."
def Det(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The determinant of each trailing square matrix.'
def Div(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A / B. An integer quotient is rounded toward zero, and dividing an integer by zero is an error.'
def Dropout(data: _Input, ratio: _Input | None = None, training_mode: _Input | None = None, *, seed: int | None = None, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'In training, multiplies each element by 0 with probability `ratio`, and by 1 / (1 - ratio) otherwise. Outside training it copies its input and the mask is all true. Versions 1 and 6 train unless is_test is set; 7 and 10 never do.'
def DynamicQuantizeLinear(x: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> tuple[Any, Any, Any]:
    'QuantizeLinear with the scale and zero point that spread the range of x, widened to include 0, over all codes. If x has nothing but zeros, the scale is 1.'
def Einsum(*Inputs: _Input, equation: str, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Multiplies the inputs along axes that share a letter, and sums over the letters that the output lacks, like numpy.einsum. Inputs are taken in pairs from the left.'
def Elu(X: _Input, *, alpha: float = 1.0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'alpha * (exp(x) - 1) below zero, else x.'
def Equal(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A == B; false if either is NaN.'
def Erf(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The Gauss error function.'
def Exp(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'e to the power x.'
def Expand(input: _Input, shape: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Broadcasts a tensor against a shape. Either side may be stretched: where the shape has a 1, or no entry, the input keeps its size.'
def Expm1(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'exp(x) - 1, accurate near zero.'
def EyeLike(input: _Input, *, dtype: int | DTypeLike | None = None, k: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Makes a matrix with ones on one diagonal and zeros elsewhere.'
def Flatten(input: _Input, *, axis: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Reshapes to a matrix: the axes before `axis` make its rows, the others its columns.'
def Floor(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Rounds down to a whole number.'
def GRU(X: _Input, W: _Input, R: _Input, B: _Input | None = None, sequence_lens: _Input | None = None, initial_h: _Input | None = None, *, direction: str = 'forward', activations: Sequence[str] | None = None, activation_alpha: Sequence[float] | None = None, activation_beta: Sequence[float] | None = None, hidden_size: int | None = None, clip: float | None = None, layout: int = 0, linear_before_reset: int = 0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    "A layer of gated recurrent units, with the gates update (z), reset (r) and candidate (n) in that order. z and r go through f (Sigmoid) and n through g (Tanh); r scales the state's part of n. Each step sets h = (1 - z) n + z h. Y is zero past the end of a sequence, and so are the final states of an empty one."
def Gather(data: _Input, indices: _Input, *, axis: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Picks whole slices along one axis, like numpy.take. In the result's shape, the shape of the indices stands where that axis stood."
def GatherElements(data: _Input, indices: _Input, *, axis: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Picks single elements along one axis, like numpy.take_along_axis: each index replaces that one coordinate of its own position.'
def GatherND(data: _Input, indices: _Input, *, batch_dims: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Picks slices by coordinates. Each vector along the last axis of the indices fixes the data's first axes after the batch axes, and selects all that is left."
def GeGLU(A: _Input, B: _Input, *, approximate: str = 'none', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Gelu(A) * B.'
def Gelu(X: _Input, *, approximate: str = 'none', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'x times the standard normal distribution function at x.'
def Gemm(A: _Input, B: _Input, C: _Input | None = None, *, alpha: float = 1.0, beta: float = 1.0, transA: int = 0, transB: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes alpha * A * B + beta * C, with either factor optionally transposed. For integers, sums wrap, and a fractional alpha or beta rounds the result toward zero.'
def GlobalAveragePool(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes the mean of each channel, leaving spatial axes of 1.'
def GlobalLpPool(X: _Input, *, p: int = 2, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes the p-norm of each channel, leaving spatial axes of 1.'
def GlobalMaxPool(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes the largest element of each channel, leaving spatial axes of 1.'
def Greater(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A > B; false if either is NaN.'
def GreaterOrEqual(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A >= B; false if either is NaN.'
def GridSample(X: _Input, grid: _Input, *, mode: str = 'linear', padding_mode: str = 'zeros', align_corners: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Samples each image at a grid of points. A coordinate that is NaN, or infinite under reflection, counts as lying before the image. Blended integers are rounded to even and saturate. Strings allow only mode nearest.'
def GroupNormalization(X: _Input, scale: _Input, bias: _Input, *, epsilon: float = 1e-05, num_groups: int, stash_type: int | DTypeLike = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Gives each group of neighbouring channels of each sample a mean of 0 and a variance of 1, then scales and shifts it.'
def GroupedMatMul(input: _Input, weights: _Input, group_indices: _Input, bias: _Input | None = None, *, transB: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Multiplies each row by the matrices that are chosen for it, as a mixture of experts does.'
def HammingWindow(size: _Input, *, output_datatype: int | DTypeLike = 1, periodic: int = 1, alpha: float = 0.54, beta: float = 0.46, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The window alpha - beta cos(t), where t is 2 pi n / period for element n. A symmetric window of size 1 has no period and is NaN. Integer types round toward zero.'
def HannWindow(size: _Input, *, output_datatype: int | DTypeLike = 1, periodic: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The window 0.5 - 0.5 cos(t), where t is 2 pi n / period for element n. A symmetric window of size 1 has no period and is NaN. Integer types round toward zero.'
def HardSigmoid(X: _Input, *, alpha: float = 0.2, beta: float = 0.5, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'alpha * x + beta, clipped to [0, 1].'
def HardSwish(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'x times the ramp x / 6 + 1 / 2 clipped to [0, 1].'
def Hardmax(input: _Input, *, axis: int = -1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Marks the first largest score of each row with 1 and the others with 0. NaN counts as the largest.'
def Identity(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Passes its input on unchanged.'
def If(cond: _Input, *, then_branch: GraphProto, else_branch: GraphProto, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'Runs one of two graphs, which take no inputs but may read the values round them. Their outputs must agree in number and type, but may differ in shape.'
def ImageDecoder(encoded_stream: _Input, *, pixel_format: str = 'RGB', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Decodes a BMP, PNM, JPEG, PNG, TIFF, WebP or JPEG 2000 file to 8 bits a channel, dropping alpha. All but the first two need their usual library, which is loaded on first use. Bytes in none of these formats give an image with no pixels. A damaged file, or one of more than 2^27 pixels, is an error.'
def InstanceNormalization(input: _Input, scale: _Input, B: _Input, *, epsilon: float = 1e-05, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Gives each channel of each sample a mean of 0 and a variance of 1, then scales and shifts it.'
def IsInf(X: _Input, *, detect_negative: int = 1, detect_positive: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'True where X is infinite.'
def IsNaN(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'True where X is not a number.'
def LRN(X: _Input, *, size: int, alpha: float = 0.0001, beta: float = 0.75, bias: float = 1.0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Divides each element by (bias + alpha * s / size) ^ beta, where s is the sum of the squares at its position in the neighbouring channels.'
def LSTM(X: _Input, W: _Input, R: _Input, B: _Input | None = None, sequence_lens: _Input | None = None, initial_h: _Input | None = None, initial_c: _Input | None = None, P: _Input | None = None, *, direction: str = 'forward', activations: Sequence[str] | None = None, activation_alpha: Sequence[float] | None = None, activation_beta: Sequence[float] | None = None, hidden_size: int | None = None, clip: float | None = None, layout: int = 0, input_forget: int = 0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'A long short-term memory layer, with the gates input, output, forget and candidate in that order. The first three go through f (Sigmoid) and the last through g (Tanh). Each step sets cell = forget * cell + input * candidate, and the state to output * h(cell), where h is Tanh. The cell is never clipped. Y is zero past the end of a sequence, and so are the final states of an empty one.'
def LayerNormalization(X: _Input, Scale: _Input, B: _Input | None = None, *, axis: int = -1, epsilon: float = 1e-05, stash_type: int | DTypeLike = 1, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'Brings each row to mean 0 and variance 1, then scales and shifts it: (X - mean) / sqrt(variance + epsilon) * Scale + B.'
def LeakyRelu(X: _Input, *, alpha: float = 0.01, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'alpha * x below zero, else x.'
def Less(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A < B; false if either is NaN.'
def LessOrEqual(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A <= B; false if either is NaN.'
def LinearAttention(query: _Input, key: _Input, value: _Input, past_state: _Input | None = None, decay: _Input | None = None, beta: _Input | None = None, *, q_num_heads: int, kv_num_heads: int, v_num_heads: int = 0, update_rule: str = 'gated_delta', scale: float = 0.0, chunk_size: int = 64, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    "Attention through a state S of fixed size for each head. For each token in turn, the gated rules multiply S by exp(decay), the delta rules replace v by beta * (v - k S), then k' v is added to S and the output is scale * q S. The state is kept in float32."
def Log(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The natural logarithm; NaN below zero.'
def Log1p(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'log(1 + x), accurate near zero.'
def LogCumSumExp(X: _Input, *, axis: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The logarithms of the running sums of exponentials along an axis, with no overflow on the way.'
def LogSoftmax(input: _Input, *, axis: int = -1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The logarithm of Softmax, which stays accurate for tiny probabilities.'
def Loop(M: _Input | None = None, cond: _Input | None = None, *v_initial: _Input, body: GraphProto, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    "Runs a graph again and again, until a count is reached or the graph returns a false condition, which ends the loop even if cond is absent. If the graph never runs, a scan output is empty, and takes its other sizes from inference, else from the graph's declaration, else they are 0."
def LpNormalization(input: _Input, *, axis: int = -1, p: int = 2, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Divides each vector along an axis by its norm. A vector of zeros stays as it is.'
def LpPool(X: _Input, *, kernel_shape: Sequence[int], strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, auto_pad: str = 'NOTSET', ceil_mode: int = 0, dilations: Sequence[int] | None = None, p: int = 2, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes the p-norm of each window, channel by channel.'
def MatMul(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Multiplies the matrices in the last two axes, like numpy.matmul. The axes before them broadcast. A vector counts as one row on the left or one column on the right, and that axis is left out of the result. Integer sums wrap.'
def MatMulInteger(A: _Input, B: _Input, a_zero_point: _Input | None = None, b_zero_point: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'MatMul of two factors less their zero points, which are 0 if absent. The sums are exact, and wrap at 32 bits.'
def Max(*data_0: _Input, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The largest operand at each position; NaN if any is.'
def MaxPool(X: _Input, *, kernel_shape: Sequence[int], strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, auto_pad: str = 'NOTSET', ceil_mode: int = 0, dilations: Sequence[int] | None = None, storage_order: int = 0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'Takes the largest element of each window, channel by channel. Padding never wins, and NaN always does.'
def MaxRoiPool(X: _Input, rois: _Input, *, pooled_shape: Sequence[int], spatial_scale: float = 1.0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Rounds regions to whole pixels, cuts them into bins, and takes the largest pixel that each bin touches. A bin outside the image gives zero.'
def MaxUnpool(X: _Input, I: _Input, output_shape: _Input | None = None, *, kernel_shape: Sequence[int], strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Puts the maxima that MaxPool found back in their places, among zeros. If an index is repeated, the last value stays.'
def Mean(*data_0: _Input, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The sum of the operands, divided by their number.'
def MeanVarianceNormalization(X: _Input, *, axes: Sequence[int] = (0, 2, 3), epsilon: float = 1e-09, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Subtracts the mean over some axes, and divides by the standard deviation.'
def MelWeightMatrix(num_mel_bins: _Input, dft_length: _Input, sample_rate: _Input, lower_edge_hertz: _Input, upper_edge_hertz: _Input, *, output_datatype: int | DTypeLike = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The matrix that takes a one-sided spectrum to bands of the mel scale. Each column is a triangle of height 1 over three neighbouring corners. The num_mel_bins + 2 corners are evenly spaced in log(1 + hertz / 700), from the lower edge to one step short of the upper, and each is rounded down to a bin of the spectrum.'
def Min(*data_0: _Input, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The smallest operand at each position; NaN if any is.'
def Mish(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'x * tanh(log(1 + exp(x))).'
def Mod(A: _Input, B: _Input, *, fmod: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The remainder of A / B. Dividing an integer by zero is an error.'
def Mul(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A * B. Integers wrap around.'
def Multinomial(input: _Input, *, sample_size: int = 1, dtype: int | DTypeLike = 6, seed: float | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Draws classes, with replacement, by the softmax of each row. A class whose score is not finite is never drawn, and a row of only those is an error.'
def Neg(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    '-x; the smallest integer stays as it is.'
def NegativeLogLikelihoodLoss(input: _Input, target: _Input, weight: _Input | None = None, *, ignore_index: int | None = None, reduction: str = 'mean', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "A sample's loss is minus the input at its class, times that class's weight."
def NonMaxSuppression(boxes: _Input, scores: _Input, max_output_boxes_per_class: _Input | None = None, iou_threshold: _Input | None = None, score_threshold: _Input | None = None, *, center_point_box: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'For each class of each image, goes through the boxes from the best score down, and keeps those that do not overlap a kept one too much. Of equal scores the first box comes first, and a box whose score is NaN is never kept.'
def NonZero(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Lists, in row-major order, the positions of the elements that are not zero, false or the empty string. A NaN is not zero.'
def Not(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'True where X is false.'
def OneHot(indices: _Input, depth: _Input, values: _Input, *, axis: int = -1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Adds an axis along which one element is on, where the index says, and the others are off. An index out of range leaves all off.'
def Optional(input: _Input | None = None, *, type: TypeProto | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Makes an optional that holds the input, or an empty one if there is no input.'
def OptionalGetElement(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes out what an optional holds; an empty one is an error. From version 18, a plain tensor or sequence passes through.'
def OptionalHasElement(input: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Tells whether an optional holds something. From version 18, a plain tensor or sequence gives true, and no input gives false.'
def Or(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'True where A or B is.'
def PRelu(X: _Input, slope: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'slope * x below zero, else x. Integer products wrap.'
def Pack(X: _Input, *, axis: int = -1, bits: int | None = None, radix: int | None = None, group_size: int | None = None, output_type: int | DTypeLike = 2, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Stores small codes with no gaps. Each group of codes is a number in base radix, lowest digit first, and the numbers fill words from the lowest bit up. Each line along the axis starts a new word. A code that is not below the radix is an error.'
def Pad(data: _Input, pads: _Input, constant_value: _Input | None = None, axes: _Input | None = None, *, mode: str = 'constant', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Adds elements at the ends of axes, like numpy.pad. Negative pads crop, and do so first. A pad wider than its axis goes on mirroring or repeating it.'
def Pow(X: _Input, Y: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'X to the power Y, in the type of X. Powers of integers are exact, wrap around and are rounded toward zero; the integer 0 to a negative integer power is an error.'
def QLinearConv(x: _Input, x_scale: _Input, x_zero_point: _Input, w: _Input, w_scale: _Input, w_zero_point: _Input, y_scale: _Input, y_zero_point: _Input, B: _Input | None = None, *, kernel_shape: Sequence[int] | None = None, strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, auto_pad: str = 'NOTSET', dilations: Sequence[int] | None = None, group: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes the sums of ConvInteger plus the bias, multiplies them by x_scale * w_scale / y_scale in float32, and rounds, offsets and saturates them as QuantizeLinear does.'
def QLinearMatMul(a: _Input, a_scale: _Input, a_zero_point: _Input, b: _Input, b_scale: _Input, b_zero_point: _Input, y_scale: _Input, y_zero_point: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes the sums of MatMulInteger, multiplies them by a_scale * b_scale / y_scale in float32, and rounds, offsets and saturates them as QuantizeLinear does. Products of 8-bit floats are summed in float32.'
def QuantizeLinear(x: _Input, y_scale: _Input, y_zero_point: _Input | None = None, *, axis: int = 1, block_size: int = 0, output_dtype: int | DTypeLike = 0, saturate: int = 1, precision: int | DTypeLike = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'x / y_scale + y_zero_point. For an integer type the quotient is first rounded, with ties to even; the sum saturates, and NaN gives the lowest code.'
def RMSNormalization(X: _Input, scale: _Input, *, axis: int = -1, epsilon: float = 1e-05, stash_type: int | DTypeLike = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Divides each row by its root mean square, then scales it: X / sqrt(mean(X * X) + epsilon) * scale.'
def RNN(X: _Input, W: _Input, R: _Input, B: _Input | None = None, sequence_lens: _Input | None = None, initial_h: _Input | None = None, *, direction: str = 'forward', activations: Sequence[str] = ('Tanh', 'Tanh'), activation_alpha: Sequence[float] | None = None, activation_beta: Sequence[float] | None = None, hidden_size: int | None = None, clip: float | None = None, layout: int = 0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    "A recurrent layer with one gate: each step sets h = f(x W' + h R' + biases), where f is Tanh by default. Y is zero past the end of a sequence, and so are the final states of an empty one."
def RandomNormal(*, shape: Sequence[int], mean: float = 0.0, scale: float = 1.0, dtype: int | DTypeLike = 1, seed: float | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Draws each element from a normal distribution.'
def RandomNormalLike(input: _Input, *, mean: float = 0.0, scale: float = 1.0, dtype: int | DTypeLike | None = None, seed: float | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Draws each element from a normal distribution.'
def RandomUniform(*, shape: Sequence[int], low: float = 0.0, high: float = 1.0, dtype: int | DTypeLike = 1, seed: float | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Draws each element evenly from [low, high).'
def RandomUniformLike(input: _Input, *, low: float = 0.0, high: float = 1.0, dtype: int | DTypeLike | None = None, seed: float | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Draws each element evenly from [low, high).'
def Range(start: _Input, limit: _Input, delta: _Input, *, stash_type: int | DTypeLike = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Counts from a start towards a limit in equal steps, like numpy.arange. Element i is start + i * delta, so rounding errors do not add up.'
def Reciprocal(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    '1 / x.'
def ReduceL1(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the sum of |x| over some axes. Over no elements at all, that is 0.'
def ReduceL2(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the square root of the sum of x * x over some axes. Over no elements at all, that is 0.'
def ReduceLogSum(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the logarithm of the sum over some axes. Over no elements at all, that is minus infinity.'
def ReduceLogSumExp(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the logarithm of the sum of exp(x) over some axes. Over no elements at all, that is minus infinity.'
def ReduceMax(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the maximum, or NaN if there is one, over some axes. Over no elements at all, that is the lowest value of the type.'
def ReduceMean(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the mean over some axes. Over no elements at all, that is NaN, or 0 for integers.'
def ReduceMin(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the minimum, or NaN if there is one, over some axes. Over no elements at all, that is the highest value of the type.'
def ReduceProd(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the product over some axes. Over no elements at all, that is 1.'
def ReduceSum(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the sum over some axes. Over no elements at all, that is 0.'
def ReduceSumSquare(data: _Input, axes: _Input | None = None, *, keepdims: int = 1, noop_with_empty_axes: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Computes the sum of x * x over some axes. Over no elements at all, that is 0.'
def RegexFullMatch(X: _Input, *, pattern: str | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Tells which strings match a regular expression from start to end.'
def Relu(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'max(x, 0); NaN stays.'
def Reshape(data: _Input, shape: _Input, *, allowzero: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Gives the same elements another shape. In that shape, one -1 stands for whatever size is left, and 0 for the input's size on that axis."
def Resize(X: _Input, roi: _Input | None = None, scales: _Input | None = None, sizes: _Input | None = None, *, mode: str = 'nearest', coordinate_transformation_mode: str = 'half_pixel', nearest_mode: str = 'round_prefer_floor', cubic_coeff_a: float = -0.75, exclude_outside: int = 0, extrapolation_value: float = 0.0, antialias: int = 0, axes: Sequence[int] | None = None, keep_aspect_ratio_policy: str = 'stretch', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Resamples a tensor along any of its axes. With scales, a new length is the old one times the factor in float32, rounded down, whatever roi is. Blended integers are rounded to even and saturate. Strings allow only mode nearest.'
def ReverseSequence(input: _Input, sequence_lens: _Input, *, batch_axis: int = 1, time_axis: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Reverses the start of each sequence in a batch, and leaves the rest as it is.'
def RoiAlign(X: _Input, rois: _Input, batch_indices: _Input, *, mode: str = 'avg', output_height: int = 1, output_width: int = 1, sampling_ratio: int = 0, spatial_scale: float = 1.0, coordinate_transformation_mode: str = 'half_pixel', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Cuts regions into bins, and pools evenly spaced bilinear samples in each bin. Samples more than a pixel outside the image are zero, and so is a region whose corners are not finite.'
def RotaryEmbedding(X: _Input, cos_cache: _Input, sin_cache: _Input, position_ids: _Input | None = None, *, interleaved: int = 0, num_heads: int | None = None, rotary_embedding_dim: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Turns each pair (a, b) of a head's elements into (a cos - b sin, a sin + b cos), by an angle that depends on the pair and the token. A batch or token axis of length 1 in the positions or tables is repeated."
def Round(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The nearest whole number; ties go to the even.'
def STFT(signal: _Input, frame_step: _Input, window: _Input | None = None, frame_length: _Input | None = None, *, onesided: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The Fourier transform of each whole frame of a signal, with no padding. A complex signal may be one-sided too, which loses the other bins.'
def Scan(*initial_state_and_scan_inputs: _Input, body: GraphProto, num_scan_inputs: int, scan_input_directions: Sequence[int] | None = None, scan_input_axes: Sequence[int] | None = None, scan_output_axes: Sequence[int] | None = None, scan_output_directions: Sequence[int] | None = None, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'Runs a graph once for each step along an axis of some tensors, handing states from step to step and stacking its other results. With no steps, those get their shapes as in Loop.'
def Scatter(data: _Input, indices: _Input, updates: _Input, *, axis: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Copies data, and writes each update at its own position but for one axis, where its index says. Updates to one place are applied in order.'
def ScatterElements(data: _Input, indices: _Input, updates: _Input, *, axis: int = 0, reduction: str = 'none', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Copies data, and writes each update at its own position but for one axis, where its index says. Updates to one place are applied in order.'
def ScatterND(data: _Input, indices: _Input, updates: _Input, *, reduction: str = 'none', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Copies data, and writes updates to the elements or slices that tuples of indices name. Updates to one place are applied in order.'
def Selu(X: _Input, *, alpha: float = 1.6732632, gamma: float = 1.050701, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'gamma * alpha * (exp(x) - 1) below zero, else gamma * x.'
def SequenceAt(input_sequence: _Input, position: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Picks one tensor of a sequence.'
def SequenceConstruct(*inputs: _Input, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Makes a sequence of its inputs, which have one type but may differ in shape.'
def SequenceEmpty(*, dtype: int | DTypeLike | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Makes a sequence with no tensors in it.'
def SequenceErase(input_sequence: _Input, position: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Leaves one tensor out of a sequence.'
def SequenceInsert(input_sequence: _Input, tensor: _Input, position: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Gives a sequence one more tensor. Adding at the end takes constant time.'
def SequenceLength(input_sequence: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Counts the tensors of a sequence.'
def SequenceMap(input_sequence: _Input, *additional_inputs: _Input, body: GraphProto, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'Runs a graph on each tensor of a sequence, and collects its results in sequences.'
def Shape(data: _Input, *, start: int = 0, end: int | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Lists the sizes of a tensor's axes. A start or end beyond the rank is clamped."
def Shrink(input: _Input, *, bias: float = 0.0, lambd: float = 0.5, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'x + bias below -lambd, x - bias above lambd, else 0. Integers are computed in float64 and rounded toward zero.'
def Sigmoid(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    '1 / (1 + exp(-x)).'
def Sign(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    '-1, 0 or 1 by the sign of x; NaN stays.'
def SimplifiedLayerNormalization(X: _Input, scale: _Input, *, axis: int = -1, epsilon: float = 1e-05, stash_type: int | DTypeLike = 1, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    "onnxruntime's forerunner of RMSNormalization. It is no part of ONNX, but files put it in the default domain."
def Sin(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The sine of an angle in radians.'
def Sinh(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The hyperbolic sine.'
def Size(data: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Counts a tensor's elements."
def Slice(data: _Input, starts: _Input, ends: _Input, axes: _Input | None = None, steps: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes start:end:step along some axes. A negative start or end counts from the axis\'s end, and both are then clamped to the axis, so that an extreme end means "as far as it goes".'
def Softmax(input: _Input, *, axis: int = -1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Turns each row of scores into probabilities: exp(x) divided by the row's sum of exp(x)."
def SoftmaxCrossEntropyLoss(scores: _Input, labels: _Input, weights: _Input | None = None, *, ignore_index: int | None = None, reduction: str = 'mean', out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'LogSoftmax along axis 1, followed by NegativeLogLikelihoodLoss.'
def Softplus(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'log(1 + exp(x)), which does not overflow.'
def Softsign(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'x / (1 + |x|).'
def SpaceToDepth(input: _Input, *, blocksize: int, mode: str = 'DCR', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Stacks each block of pixels into the depth of one, making images smaller.'
def Split(input: _Input, split: _Input | None = None, *, axis: int = 0, num_outputs: int | None = None, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'Cuts a tensor into consecutive parts along one axis.'
def SplitToSequence(input: _Input, split: _Input | None = None, *, axis: int = 0, keepdims: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Cuts a tensor along one axis into a sequence of tensors.'
def Sqrt(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The square root; NaN below zero.'
def Squeeze(data: _Input, axes: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Removes axes of size 1. A negative axis counts from the input's last."
def StringConcat(X: _Input, Y: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Joins two strings at each position, with broadcasting.'
def StringNormalizer(X: _Input, *, case_change_action: str = 'NONE', is_case_sensitive: int = 0, locale: str | None = None, stopwords: Sequence[str] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Drops the elements that are stop words, then changes the case of the rest, one character at a time. If nothing is left, the result is one empty string.'
def StringSplit(X: _Input, *, delimiter: str | None = None, maxsplit: int | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> tuple[Any, Any]:
    'Cuts each string into pieces, from the left. An empty string has no pieces.'
def Sub(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'A - B. Integers wrap around.'
def Sum(*data_0: _Input, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The sum of the operands, from left to right.'
def SwiGLU(A: _Input, B: _Input, *, alpha: float = 1.0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Swish(A) * B.'
def Swish(X: _Input, *, alpha: float = 1.0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'x * sigmoid(alpha * x); SiLU if alpha is 1.'
def Tan(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The tangent of an angle in radians.'
def Tanh(input: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'The hyperbolic tangent.'
def TensorScatter(past_cache: _Input, update: _Input, write_indices: _Input | None = None, *, axis: int = -2, mode: str = 'linear', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Writes a stretch of a sequence into a cache of fixed size, at its own place for each item of the batch.'
def TfIdfVectorizer(X: _Input, *, mode: str, min_gram_length: int, max_gram_length: int, max_skip_count: int, ngram_counts: Sequence[int], ngram_indexes: Sequence[int], pool_int64s: Sequence[int] | None = None, pool_strings: Sequence[str] | None = None, weights: Sequence[float] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Counts, in each row of tokens, the n-grams of a fixed vocabulary.'
def ThresholdedRelu(X: _Input, *, alpha: float = 1.0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'x above alpha, else 0; NaN gives 0.'
def Tile(input: _Input, repeats: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Lays copies of a tensor side by side, like numpy.tile.'
def TopK(X: _Input, K: _Input, *, axis: int = -1, largest: int = 1, sorted: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> tuple[Any, Any]:
    'Keeps the k largest or smallest elements along an axis, the most extreme first. Equal elements stay in the order of their positions. A NaN counts as larger than any number.'
def Transpose(data: _Input, *, perm: Sequence[int] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Puts the axes in another order, like numpy.transpose.'
def Trilu(input: _Input, k: _Input | None = None, *, upper: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Zeroes one side of a diagonal in each trailing matrix, and keeps the diagonal.'
def Unique(X: _Input, *, axis: int | None = None, sorted: int = 1, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
    'Finds the distinct elements or slices of a tensor, like numpy.unique. All NaNs are equal and sort last. Slices, and the parts of complex numbers, sort lexicographically.'
def Unpack(X: _Input, count: _Input, *, axis: int = -1, bits: int | None = None, radix: int | None = None, group_size: int | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Undoes Pack, ignoring the padding. A number that no group of codes gives is an error.'
def Unsqueeze(data: _Input, axes: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    "Inserts axes of size 1. A negative axis counts from the output's last."
def Upsample(X: _Input, scales: _Input, *, mode: str = 'nearest', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Enlarges a tensor, as Resize does with asymmetric coordinates.'
def Where(condition: _Input, X: _Input, Y: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'Takes each element from X or from Y, as a condition says.'
def Xor(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
    'True where A and B differ.'

class _microsoft(Namespace):
    @staticmethod
    def Attention(input: _Input, weights: _Input, bias: _Input | None = None, mask_index: _Input | None = None, past: _Input | None = None, attention_bias: _Input | None = None, past_sequence_length: _Input | None = None, *, num_heads: int, unidirectional: int = 0, mask_filter_value: float = -10000.0, scale: float = 0.0, qkv_hidden_sizes: Sequence[int] | None = None, do_rotary: int = 0, past_present_share_buffer: int = 0, rotary_embedding_dim: int | None = None, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        'Self-attention on the queries, keys and values that input * weights + bias holds side by side.'
    @staticmethod
    def BiasGelu(A: _Input, B: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'The exact GELU of A + B.'
    @staticmethod
    def DequantizeLinear(x: _Input, x_scale: _Input, x_zero_point: _Input | None = None, *, axis: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'The standard DequantizeLinear, with 4-bit and 16-bit codes at any opset.'
    @staticmethod
    def DynamicQuantizeLSTM(X: _Input, W: _Input, R: _Input, B: _Input, sequence_lens: _Input, initial_h: _Input, initial_c: _Input, P: _Input, W_scale: _Input, W_zero_point: _Input, R_scale: _Input, R_zero_point: _Input, *, direction: str = 'forward', activations: Sequence[str] | None = None, activation_alpha: Sequence[float] | None = None, activation_beta: Sequence[float] | None = None, hidden_size: int | None = None, clip: float | None = None, input_forget: int = 0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        'LSTM with 8-bit weights. X is quantised as by DynamicQuantizeLinear, and so are the states of the batch before each step. Their products are exact.'
    @staticmethod
    def DynamicQuantizeMatMul(A: _Input, B: _Input, b_scale: _Input, b_zero_point: _Input | None = None, bias: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'DynamicQuantizeLinear of A, and then MatMulIntegerToFloat.'
    @staticmethod
    def EmbedLayerNormalization(input_ids: _Input, segment_ids: _Input, word_embedding: _Input, position_embedding: _Input, segment_embedding: _Input, gamma: _Input, beta: _Input, mask: _Input | None = None, position_ids: _Input | None = None, *, epsilon: float = 1e-12, mask_index_type: int | DTypeLike | None = None, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        "Sums each token's rows of two or three tables, and applies LayerNormalization."
    @staticmethod
    def FastGelu(X: _Input, bias: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'The GELU of X + bias, approximated with tanh.'
    @staticmethod
    def FusedConv(X: _Input, W: _Input, B: _Input | None = None, Z: _Input | None = None, *, kernel_shape: Sequence[int] | None = None, strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, auto_pad: str = 'NOTSET', dilations: Sequence[int] | None = None, group: int = 1, activation: str | None = None, activation_params: Sequence[float] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'activation(Conv(X, W, B) + Z).'
    @staticmethod
    def FusedMatMul(A: _Input, B: _Input, *, alpha: float = 1.0, transA: int = 0, transB: int = 0, transBatchA: int = 0, transBatchB: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'A MatMul that may reorder the axes of its factors and scale its result.'
    @staticmethod
    def GatherBlockQuantized(data: _Input, indices: _Input, scales: _Input, zero_points: _Input | None = None, *, gather_axis: int = 0, quantize_axis: int = 1, block_size: int = 128, bits: int = 4, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Gathers from a quantised table, and dequantises only what it takes. An index out of range gives zeros. uint8 data is packed along its last axis, from the lowest bits up, and its zero point defaults to 2 ** (bits - 1). Float codes have no zero points, and their scales may be broadcast.'
    @staticmethod
    def Gelu(X: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'X * (1 + erf(X / sqrt(2))) / 2, for each element.'
    @staticmethod
    def GroupQueryAttention(query: _Input, key: _Input, value: _Input, past_key: _Input, past_value: _Input, seqlens_k: _Input, total_sequence_length: _Input, cos_cache: _Input | None = None, sin_cache: _Input | None = None, position_ids: _Input | None = None, attention_bias: _Input | None = None, head_sink: _Input | None = None, k_scale: _Input | None = None, v_scale: _Input | None = None, q_norm_weight: _Input | None = None, k_norm_weight: _Input | None = None, query_seqlens: _Input | None = None, *, num_heads: int, kv_num_heads: int, scale: float = 0.0, softcap: float = 0.0, causal: int = 1, local_window_size: int = -1, do_rotary: int = 0, rotary_interleaved: int = 0, smooth_softmax: int = -1, qk_output: int = 0, sliding_window_cache: int = 0, k_quant_type: str = 'NONE', v_quant_type: str = 'NONE', kv_cache_bit_width: int | None = None, qk_norm_epsilon: float | None = None, q_norm_epsilon: float | None = None, k_norm_epsilon: float | None = None, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        "A decoder's self-attention, which writes the new keys and values into a cache. If total_sequence_length is the number of tokens, they are a prompt: they start at position 0 and may be padded on the right. Otherwise each item's tokens end at its seqlens_k."
    @staticmethod
    def MatMulIntegerToFloat(A: _Input, B: _Input, a_scale: _Input, b_scale: _Input, a_zero_point: _Input | None = None, b_zero_point: _Input | None = None, bias: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'The exact sums of MatMulInteger, times a_scale * b_scale, plus the bias.'
    @staticmethod
    def MatMulNBits(A: _Input, B: _Input, scales: _Input, zero_points: _Input | None = None, g_idx: _Input | None = None, bias: _Input | None = None, *, K: int, N: int, block_size: int, bits: int = 4, accuracy_level: int = 0, weight_prepacked: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Multiplies by the weight (code - zero point) * scale, where each column has a scale and a zero point for each block of its K codes.'
    @staticmethod
    def MultiHeadAttention(query: _Input, key: _Input | None = None, value: _Input | None = None, bias: _Input | None = None, key_padding_mask: _Input | None = None, attention_bias: _Input | None = None, past_key: _Input | None = None, past_value: _Input | None = None, past_sequence_length: _Input | None = None, cache_indirection: _Input | None = None, *, num_heads: int, unidirectional: int = 0, mask_filter_value: float = -10000.0, scale: float = 0.0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        "softmax(scale * Q K' + mask + attention_bias) V for each head."
    @staticmethod
    def QAttention(input: _Input, weight: _Input, bias: _Input, input_scale: _Input, weight_scale: _Input, mask_index: _Input | None = None, input_zero_point: _Input | None = None, weight_zero_point: _Input | None = None, past: _Input | None = None, *, num_heads: int, unidirectional: int = 0, mask_filter_value: float = -10000.0, scale: float = 0.0, do_rotary: int = 0, past_present_share_buffer: int = 0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        'Attention whose queries, keys and values come from MatMulIntegerToFloat.'
    @staticmethod
    def QEmbedLayerNormalization(input_ids: _Input, segment_ids: _Input, word_embedding_quant: _Input, position_embedding_quant: _Input, segment_embedding: _Input, gamma_quant: _Input, beta_quant: _Input, mask: _Input, word_embedding_scale: _Input, position_embedding_scale: _Input, segment_embedding_scale: _Input, gamma_scale: _Input, beta_scale: _Input, word_embedding_zero_point: _Input, position_embedding_zero_point: _Input, segment_embedding_zero_point: _Input, gamma_zero_point: _Input, beta_zero_point: _Input, *, epsilon: float = 1e-12, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> tuple[Any, Any]:
        'EmbedLayerNormalization whose tables, gamma and beta are 8-bit codes.'
    @staticmethod
    def QGemm(A: _Input, a_scale: _Input, a_zero_point: _Input, B: _Input, b_scale: _Input, b_zero_point: _Input, C: _Input | None = None, y_scale: _Input | None = None, y_zero_point: _Input | None = None, *, alpha: float = 1.0, transA: int = 0, transB: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Takes the exact sums of MatMulInteger plus C, and multiplies them by alpha * a_scale * b_scale. With y_scale, it then quantises them as QLinearMatMul does.'
    @staticmethod
    def QLinearAdd(A: _Input, A_scale: _Input, A_zero_point: _Input, B: _Input, B_scale: _Input, B_zero_point: _Input, C_scale: _Input, C_zero_point: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Add, between dequantising and quantising; it broadcasts.'
    @staticmethod
    def QLinearAveragePool(X: _Input, x_scale: _Input, x_zero_point: _Input, y_scale: _Input, y_zero_point: _Input | None = None, *, channels_last: int = 0, kernel_shape: Sequence[int], strides: Sequence[int] | None = None, pads: Sequence[int] | None = None, auto_pad: str = 'NOTSET', ceil_mode: int = 0, count_include_pad: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'AveragePool, between dequantising and quantising.'
    @staticmethod
    def QLinearConcat(Y_scale: _Input, Y_zero_point: _Input, *inputs: _Input, axis: int, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Concat, between dequantising and quantising.'
    @staticmethod
    def QLinearGlobalAveragePool(X: _Input, x_scale: _Input, x_zero_point: _Input, y_scale: _Input, y_zero_point: _Input, *, channels_last: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'GlobalAveragePool, between dequantising and quantising.'
    @staticmethod
    def QLinearLeakyRelu(X: _Input, X_scale: _Input, X_zero_point: _Input, Y_scale: _Input, Y_zero_point: _Input | None = None, *, alpha: float = 0.01, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'LeakyRelu, between dequantising and quantising.'
    @staticmethod
    def QLinearMul(A: _Input, A_scale: _Input, A_zero_point: _Input, B: _Input, B_scale: _Input, B_zero_point: _Input, C_scale: _Input, C_zero_point: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Mul, between dequantising and quantising; it broadcasts.'
    @staticmethod
    def QLinearSigmoid(X: _Input, X_scale: _Input, X_zero_point: _Input, Y_scale: _Input, Y_zero_point: _Input | None = None, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Sigmoid, between dequantising and quantising.'
    @staticmethod
    def QLinearSoftmax(X: _Input, X_scale: _Input, x_zero_point: _Input, y_scale: _Input, y_zero_point: _Input, *, opset: int, axis: int = -1, out: _Target | Sequence[_Target | None] | None = None) -> Any:
        'Softmax, between dequantising and quantising.'
    @staticmethod
    def QLinearWhere(condition: _Input, X: _Input, x_scale: _Input, x_zero_point: _Input, Y: _Input, y_scale: _Input, y_zero_point: _Input, z_scale: _Input, z_zero_point: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Where, between dequantising and quantising; it broadcasts.'
    @staticmethod
    def QuantizeLinear(x: _Input, y_scale: _Input, y_zero_point: _Input | None = None, *, axis: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'The standard QuantizeLinear, with 4-bit and 16-bit codes at any opset. It divides in float32.'
    @staticmethod
    def QuickGelu(X: _Input, *, alpha: float = 1.702, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'X * sigmoid(alpha * X), for each element.'
    @staticmethod
    def RotaryEmbedding(input: _Input, position_ids: _Input, cos_cache: _Input, sin_cache: _Input, *, interleaved: int = 0, num_heads: int = 0, rotary_embedding_dim: int = 0, is_packed_batching: int = 0, scale: float = 1.0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'The standard RotaryEmbedding, but that one number may stand for consecutive positions.'
    @staticmethod
    def SkipLayerNormalization(input: _Input, skip: _Input, gamma: _Input, beta: _Input | None = None, bias: _Input | None = None, *, epsilon: float = 1e-12, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        'The LayerNormalization of input + skip + bias along the last axis.'
    @staticmethod
    def SkipSimplifiedLayerNormalization(input: _Input, skip: _Input, gamma: _Input, bias: _Input | None = None, *, epsilon: float = 1e-12, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        'The RMSNormalization of input + skip + bias along the last axis.'
    @staticmethod
    def Tokenizer(X: _Input, *, mark: int, mincharnum: int, pad_value: str, separators: Sequence[str] | None = None, tokenexp: str | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Cuts UTF-8 strings into tokens by RE2 patterns, taking the longest match. It is no part of ONNX, but every text vectorizer converted from scikit-learn needs it.'

microsoft: _microsoft
BiasGelu = _microsoft.BiasGelu
DynamicQuantizeLSTM = _microsoft.DynamicQuantizeLSTM
DynamicQuantizeMatMul = _microsoft.DynamicQuantizeMatMul
EmbedLayerNormalization = _microsoft.EmbedLayerNormalization
FastGelu = _microsoft.FastGelu
FusedConv = _microsoft.FusedConv
FusedMatMul = _microsoft.FusedMatMul
GatherBlockQuantized = _microsoft.GatherBlockQuantized
GroupQueryAttention = _microsoft.GroupQueryAttention
MatMulIntegerToFloat = _microsoft.MatMulIntegerToFloat
MatMulNBits = _microsoft.MatMulNBits
MultiHeadAttention = _microsoft.MultiHeadAttention
QAttention = _microsoft.QAttention
QEmbedLayerNormalization = _microsoft.QEmbedLayerNormalization
QGemm = _microsoft.QGemm
QLinearAdd = _microsoft.QLinearAdd
QLinearAveragePool = _microsoft.QLinearAveragePool
QLinearConcat = _microsoft.QLinearConcat
QLinearGlobalAveragePool = _microsoft.QLinearGlobalAveragePool
QLinearLeakyRelu = _microsoft.QLinearLeakyRelu
QLinearMul = _microsoft.QLinearMul
QLinearSigmoid = _microsoft.QLinearSigmoid
QLinearSoftmax = _microsoft.QLinearSoftmax
QLinearWhere = _microsoft.QLinearWhere
QuickGelu = _microsoft.QuickGelu
SkipLayerNormalization = _microsoft.SkipLayerNormalization
SkipSimplifiedLayerNormalization = _microsoft.SkipSimplifiedLayerNormalization
Tokenizer = _microsoft.Tokenizer

class _ml(Namespace):
    @staticmethod
    def ArrayFeatureExtractor(X: _Input, Y: _Input, *, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Picks features along the last axis. A vector counts as one row.'
    @staticmethod
    def Binarizer(X: _Input, *, threshold: float = 0.0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Gives 1 for a value above the threshold, and 0 for others and NaN.'
    @staticmethod
    def CastMap(X: _Input, *, cast_to: str = 'TO_FLOAT', map_form: str = 'DENSE', max_map: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Converts the values of a map, and lays them out as a row by key.'
    @staticmethod
    def CategoryMapper(X: _Input, *, default_int64: int = -1, default_string: str = '_Unused', cats_int64s: Sequence[int] | None = None, cats_strings: Sequence[str] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Replaces strings by the integers they are paired with, or integers by their strings. Anything unlisted becomes a default.'
    @staticmethod
    def DictVectorizer(X: _Input, *, int64_vocabulary: Sequence[int] | None = None, string_vocabulary: Sequence[str] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Lays out a map as a row with a column for each key of a vocabulary. A key that the map lacks gives 0 or an empty string; one that the vocabulary lacks is dropped.'
    @staticmethod
    def FeatureVectorizer(*X: _Input, inputdimensions: Sequence[int] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Sets matrices side by side, as float32. A vector counts as one row, and the axes after the first of any other tensor as one.'
    @staticmethod
    def Imputer(X: _Input, *, imputed_value_floats: Sequence[float] | None = None, replaced_value_float: float = 0.0, imputed_value_int64s: Sequence[int] | None = None, replaced_value_int64: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Replaces the values that mark gaps, and keeps the others.'
    @staticmethod
    def LabelEncoder(X: _Input, *, default_int64: int = -1, default_string: str = '_Unused', keys_int64s: Sequence[int] | None = None, keys_strings: Sequence[str] | None = None, keys_floats: Sequence[float] | None = None, keys_tensor: ArrayLike | TensorProto | None = None, values_int64s: Sequence[int] | None = None, values_strings: Sequence[str] | None = None, values_floats: Sequence[float] | None = None, values_tensor: ArrayLike | TensorProto | None = None, default_float: float = -0.0, default_tensor: ArrayLike | TensorProto | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Replaces each key by its value, or by a default if it is not listed. A key of NaN matches any NaN, and of equal keys the last counts.'
    @staticmethod
    def LinearClassifier(X: _Input, *, coefficients: Sequence[float], classlabels_ints: Sequence[int] | None = None, classlabels_strings: Sequence[str] | None = None, multi_class: int = 0, intercepts: Sequence[float] | None = None, post_transform: str = 'NONE', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> tuple[Any, Any]:
        'Scores each class with a linear function, in float32, and picks the highest. Two classes may share one function s, given with one intercept: the second wins if s > 0, and the scores are 1 - s and s, or under LOGISTIC those of -s and s.'
    @staticmethod
    def LinearRegressor(X: _Input, *, coefficients: Sequence[float] | None = None, targets: int = 1, intercepts: Sequence[float] | None = None, post_transform: str = 'NONE', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Predicts each target with a linear function, in float32.'
    @staticmethod
    def Normalizer(X: _Input, *, norm: str = 'MAX', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Divides a vector, or each row of a matrix, by its norm, unless that is 0.'
    @staticmethod
    def OneHotEncoder(X: _Input, *, cats_int64s: Sequence[int] | None = None, cats_strings: Sequence[str] | None = None, zeros: int = 1, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Replaces each element by a row with 1 at the position of its category and 0 elsewhere. A float stands for its whole part, and NaN for no category.'
    @staticmethod
    def SVMClassifier(X: _Input, *, kernel_type: str = 'LINEAR', kernel_params: Sequence[float] | None = None, support_vectors: Sequence[float] | None = None, coefficients: Sequence[float] | None = None, rho: Sequence[float] | None = None, post_transform: str = 'NONE', classlabels_ints: Sequence[int] | None = None, classlabels_strings: Sequence[str] | None = None, vectors_per_class: Sequence[int] | None = None, prob_a: Sequence[float] | None = None, prob_b: Sequence[float] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> tuple[Any, Any]:
        "A support vector machine in which each pair of classes casts a vote, and the class with most votes wins. The scores are the classes' probabilities if prob_a and prob_b are given, and else the pairs' decision values; a lone value s is written as -s and s. Without support vectors, each class has a linear score."
    @staticmethod
    def SVMRegressor(X: _Input, *, kernel_type: str = 'LINEAR', kernel_params: Sequence[float] | None = None, support_vectors: Sequence[float] | None = None, coefficients: Sequence[float] | None = None, rho: Sequence[float] | None = None, post_transform: str = 'NONE', n_supports: int = 0, one_class: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'A support vector machine that predicts one target, or tells inliers from outliers. Without support vectors it is a linear function.'
    @staticmethod
    def Scaler(X: _Input, *, offset: Sequence[float] | None = None, scale: Sequence[float] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Computes (X - offset) * scale.'
    @staticmethod
    def TreeEnsemble(X: _Input, *, tree_roots: Sequence[int], nodes_modes: ArrayLike | TensorProto, nodes_featureids: Sequence[int], nodes_splits: ArrayLike | TensorProto, nodes_truenodeids: Sequence[int], nodes_trueleafs: Sequence[int], nodes_falsenodeids: Sequence[int], nodes_falseleafs: Sequence[int], nodes_missing_value_tracks_true: Sequence[int] | None = None, nodes_hitrates: ArrayLike | TensorProto | None = None, membership_values: ArrayLike | TensorProto | None = None, leaf_targetids: Sequence[int], leaf_weights: ArrayLike | TensorProto, n_targets: int | None = None, aggregate_function: int = 1, post_transform: int = 0, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Sends each row down decision trees, whose leaves each give one target a weight, and combines those for each target; one that gets none is 0.'
    @staticmethod
    def TreeEnsembleClassifier(X: _Input, *, nodes_treeids: Sequence[int] | None = None, nodes_nodeids: Sequence[int] | None = None, nodes_modes: Sequence[str] | None = None, nodes_featureids: Sequence[int] | None = None, nodes_values: Sequence[float] | None = None, nodes_values_as_tensor: ArrayLike | TensorProto | None = None, nodes_truenodeids: Sequence[int] | None = None, nodes_falsenodeids: Sequence[int] | None = None, nodes_missing_value_tracks_true: Sequence[int] | None = None, nodes_hitrates: Sequence[float] | None = None, nodes_hitrates_as_tensor: ArrayLike | TensorProto | None = None, class_treeids: Sequence[int] | None = None, class_nodeids: Sequence[int] | None = None, class_ids: Sequence[int] | None = None, class_weights: Sequence[float] | None = None, class_weights_as_tensor: ArrayLike | TensorProto | None = None, base_values: Sequence[float] | None = None, base_values_as_tensor: ArrayLike | TensorProto | None = None, post_transform: str = 'NONE', classlabels_int64s: Sequence[int] | None = None, classlabels_strings: Sequence[str] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> tuple[Any, Any]:
        'Sends each row down decision trees, adds up the weights that the leaves give each class, and picks the highest. With two classes, all weights may go to one score s, which then speaks for the second class: as a probability if no weight is negative and the transform is not LOGISTIC, and else as a margin. If they go to class 0, the scores are 1 - s and s, or -s and s.'
    @staticmethod
    def TreeEnsembleRegressor(X: _Input, *, nodes_treeids: Sequence[int] | None = None, nodes_nodeids: Sequence[int] | None = None, nodes_modes: Sequence[str] | None = None, nodes_featureids: Sequence[int] | None = None, nodes_values: Sequence[float] | None = None, nodes_values_as_tensor: ArrayLike | TensorProto | None = None, nodes_truenodeids: Sequence[int] | None = None, nodes_falsenodeids: Sequence[int] | None = None, nodes_missing_value_tracks_true: Sequence[int] | None = None, nodes_hitrates: Sequence[float] | None = None, nodes_hitrates_as_tensor: ArrayLike | TensorProto | None = None, target_treeids: Sequence[int] | None = None, target_nodeids: Sequence[int] | None = None, target_ids: Sequence[int] | None = None, target_weights: Sequence[float] | None = None, target_weights_as_tensor: ArrayLike | TensorProto | None = None, base_values: Sequence[float] | None = None, base_values_as_tensor: ArrayLike | TensorProto | None = None, post_transform: str = 'NONE', n_targets: int | None = None, aggregate_function: str = 'SUM', out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Sends each row down decision trees, and combines the weights that the leaves give each target; one that gets none is 0.'
    @staticmethod
    def ZipMap(X: _Input, *, classlabels_int64s: Sequence[int] | None = None, classlabels_strings: Sequence[str] | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        'Turns each row of scores into a map from the classes to their scores.'

ml: _ml
ArrayFeatureExtractor = _ml.ArrayFeatureExtractor
Binarizer = _ml.Binarizer
CastMap = _ml.CastMap
CategoryMapper = _ml.CategoryMapper
DictVectorizer = _ml.DictVectorizer
FeatureVectorizer = _ml.FeatureVectorizer
Imputer = _ml.Imputer
LabelEncoder = _ml.LabelEncoder
LinearClassifier = _ml.LinearClassifier
LinearRegressor = _ml.LinearRegressor
Normalizer = _ml.Normalizer
OneHotEncoder = _ml.OneHotEncoder
SVMClassifier = _ml.SVMClassifier
SVMRegressor = _ml.SVMRegressor
Scaler = _ml.Scaler
TreeEnsemble = _ml.TreeEnsemble
TreeEnsembleClassifier = _ml.TreeEnsembleClassifier
TreeEnsembleRegressor = _ml.TreeEnsembleRegressor
ZipMap = _ml.ZipMap

class _preview(Namespace):
    @staticmethod
    def FlexAttention(Q: _Input, K: _Input, V: _Input, *, scale: float | None = None, score_mod: GraphProto | None = None, prob_mod: GraphProto | None = None, softmax_precision: int | DTypeLike | None = None, out: _Target | Sequence[_Target | None] | None = None, opset: int | None = None) -> Any:
        "Computes prob_mod(softmax(score_mod(scale * Q * K'))) * V for each head; consecutive query heads may share a head of K and V. A query whose scores are all minus infinity gets weights of zero."

preview: _preview
FlexAttention = _preview.FlexAttention

class _training(Namespace):
    @staticmethod
    def Adagrad(R: _Input, T: _Input, *inputs: _Input, decay_factor: float = 0.0, epsilon: float = 1e-06, norm_coefficient: float = 0.0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        'One training step for each parameter X with gradient G. With g = G + norm_coefficient X: H grows by g^2, and X falls by R g / (1 + decay_factor T) / (sqrt(H) + epsilon). The tensors broadcast as in NumPy, and each result has the type of the tensor that it replaces.'
    @staticmethod
    def Adam(R: _Input, T: _Input, *inputs: _Input, alpha: float = 0.9, beta: float = 0.999, epsilon: float = 1e-06, norm_coefficient: float = 0.0, norm_coefficient_post: float = 0.0, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        'One training step for each parameter X with gradient G. With g = G + norm_coefficient X: V and H are running means of g and g^2, and X falls by R V / (sqrt(H) + epsilon), times sqrt(1 - beta^T) / (1 - alpha^T) if T is positive. The tensors broadcast as in NumPy, and each result has the type of the tensor that it replaces.'
    @staticmethod
    def Gradient(*Inputs: _Input, xs: Sequence[str], zs: Sequence[str] | None = None, y: str, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        'Differentiates the part of the graph that leads from xs and zs to y, at the point that the inputs give. A session replaces the node by that backward pass.'
    @staticmethod
    def Momentum(R: _Input, T: _Input, *inputs: _Input, alpha: float, beta: float, mode: str, norm_coefficient: float, out: _Target | Sequence[_Target | None] | None = None, outputs: int | None = None, opset: int | None = None) -> Any:
        "One training step for each parameter X with gradient G. With g = G + norm_coefficient X: V becomes alpha V + beta g, and X falls by R V, or by R (g + alpha V) in Nesterov's mode. The tensors broadcast as in NumPy, and each result has the type of the tensor that it replaces."

training: _training
Adagrad = _training.Adagrad
Adam = _training.Adam
Gradient = _training.Gradient
Momentum = _training.Momentum
