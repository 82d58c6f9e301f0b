import enum as _enum

from cairn.triton.library.buffers import AddressSpace as ascend_address_space
from cairn.triton.library.builtin import unsupported as _unsupported
from cairn.triton.library.creation import cast
from cairn.triton.library.extension import (
    PIPE,
    compile_hint,
    copy,
    copy_from_ub_to_l1,
    debug_barrier,
    extract_slice,
    fixpipe,
    flip,
    gather_out_to_ub,
    get_element,
    index_put,
    index_select_simd,
    insert_slice,
    multibuffer,
    scatter_ub_to_out,
    sort,
    sub_vec_id,
    sub_vec_num,
    sync_block_all,
    sync_block_set,
    sync_block_wait,
)
from cairn.triton.library.libdevice import atan2, finitef, isfinited
from cairn.triton.library.loops import parallel, scope

from ...._missing import missing_attributes as _missing_attributes

__getattr__ = _missing_attributes(__name__)

SYNC_IN_VF = _enum.Enum(
    "SYNC_IN_VF", "VV_ALL VST_VLD VLD_VST VST_VST VS_ALL VST_LD VLD_ST VST_ST SV_ALL ST_VLD LD_VST ST_VST"
)
custom = _unsupported("extension.custom")
