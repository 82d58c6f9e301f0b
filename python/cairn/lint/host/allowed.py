"""What a call may do with a tensor on the device, by the name of the method or torch function. All else computes."""


def names(text: str) -> frozenset[str]:
    return frozenset(text.split())


ALLOCATIONS = names(
    "empty zeros ones full empty_strided empty_permuted tensor as_tensor asarray scalar_tensor from_numpy"
)
ALLOCATIONS_LIKE = names("empty_like zeros_like ones_like full_like")
NEW_TENSORS = names("new_empty new_zeros new_ones new_full new_tensor new_empty_strided new")

# These keep the shape and the dtype.
COPIES = names("contiguous clone detach detach_ requires_grad_ copy_ fill_ zero_ pin_memory")
MOVES = names("to npu cuda cpu")
CASTS = {
    **{"float": "float32", "half": "float16", "bfloat16": "bfloat16", "double": "float64", "bool": "bool"},
    **{"byte": "uint8", "char": "int8", "short": "int16", "int": "int32", "long": "int64"},
}
CASTS_BY_ARGUMENT = names("type type_as")

VIEWS = names("""
    view view_as reshape reshape_as ravel flatten unflatten squeeze squeeze_ unsqueeze unsqueeze_ permute transpose
    transpose_ t t_ swapaxes swapdims movedim moveaxis expand expand_as broadcast_to narrow select diagonal unfold
    as_strided as_strided_ resize_ resize_as_ set_ atleast_1d atleast_2d atleast_3d view_as_real view_as_complex
    swapaxes_ swapdims_ adjoint conj resolve_conj resolve_neg
""")
SPLITS = names("""
    split split_with_sizes tensor_split hsplit vsplit dsplit chunk unbind broadcast_tensors meshgrid unsafe_split
    unsafe_chunk
""")
VIEW_ATTRIBUTES = names("T mT H mH data real imag")

QUERIES = names("""
    size stride numel nelement dim ndimension element_size storage_offset data_ptr get_device dim_order
    is_contiguous is_floating_point is_complex is_signed is_pinned is_set_to is_same_size is_conj is_inference
    is_neg is_shared has_names storage untyped_storage record_stream __len__
""")
# PyTorch makes these of fills and copies, so they run, as timed launches that are not the submission's own.
REARRANGEMENTS = names("""
    repeat tile pad constant_pad_nd narrow_copy slice_scatter select_scatter diag diag_embed diagflat block_diag fill
    fill_diagonal_ pixel_shuffle pixel_unshuffle PixelShuffle PixelUnshuffle ZeroPad1d ZeroPad2d ZeroPad3d
    ConstantPad1d ConstantPad2d ConstantPad3d
""")
READS = names("item tolist numpy")  # They copy to the host, which a call may do for a few values.

# Of torch, with all below them. None of these touches a tensor's values.
HARMLESS = names("""
    Size device dtype finfo iinfo is_tensor is_storage result_type promote_types can_cast broadcast_shapes typename
    no_grad enable_grad inference_mode set_grad_enabled is_grad_enabled is_autocast_enabled autocast amp Generator
    get_default_dtype get_default_device manual_seed initial_seed get_num_threads npu cuda accelerator backends
    profiler compiler jit library version utils testing _assert _check _dynamo _C
""")
HARMLESS_LAYERS = names("Identity Flatten Unflatten Dropout Dropout1d Dropout2d Dropout3d")  # Dropout is switched off.
LAYER_TENSORS = names("weight bias running_mean running_var in_proj_weight in_proj_bias")
LIBRARY_OPERATORS = names("aten npu prims quantized")  # Other namespaces of torch.ops hold the submission's own.

# These make a tensor from no other, and compute its values.
GENERATORS = names("""
    arange range linspace logspace eye rand randn randint randperm normal tril_indices triu_indices hann_window
""")

METHODS = COPIES | MOVES | CASTS.keys() | CASTS_BY_ARGUMENT | VIEWS | SPLITS | QUERIES | READS | NEW_TENSORS
