// A Matmul object without its types, and the emulator's entry points for it.
//
// All that an object remembers is in its MatmulState. The setters only fill that in.
#pragma once

#include "cairn/ascendc/abi.h"
#include "cairn/matmul/options.h"

namespace cairn::sdk {

/// A MatmulType.
struct MatrixKind {
  Element element = Element::kOther;
  CubeFormat format = CubeFormat::ND;
  LayoutMode layout = LayoutMode::NONE;
  bool is_shared = false;  ///< By the two vector cores.
  bool is_transposable = false;
};

/// Which base blocks of C are computed.
enum class MatmulPart : uint8_t { kAll, kUpper, kLower };

/// The user's own copies, which replace Matmul's. Each may be null.
struct MatmulCallbacks {
  using Load = void (*)(const LocalRef& to, const void* matrix, int row, int column, int rows, int columns,
                        uint64_t info, uint64_t data);
  void (*store)(const void* to, const LocalRef& from, const AscendC::DataCopyOutParams* layout, uint64_t info,
                uint64_t data) = nullptr;
  Load load_a = nullptr;
  Load load_b = nullptr;
};

/// What the template arguments say.
struct MatmulKind {
  MatrixKind a;
  MatrixKind b;
  MatrixKind c;
  Element bias = Element::kOther;
  bool is_sparse = false;
  MatmulPart part = MatmulPart::kAll;
  MatmulApiStaticTiling constants;
  MatmulCallbacks callbacks;
};

/// A tensor in either kind of memory, or one value that stands for all elements.
struct MatmulTensor {
  enum class Source : uint8_t { kNone, kGlobal, kLocal, kValue };
  Source source = Source::kNone;
  bool is_transposed = false;
  GlobalRef global;
  LocalRef local;
  uint32_t local_bytes = 0;  ///< Of a tensor that is, or came from, a LocalTensor.
  uint64_t bits = 0;
};

struct MatmulShape {
  int32_t m = 0;
  int32_t n = 0;
  int32_t k = 0;
};

/// The whole matrices, which give the distances between rows.
struct MatmulPitches {
  int32_t m = 0;
  int32_t n = 0;
  int32_t ka = 0;
  int32_t kb = 0;
  int32_t c = 0;  ///< If 0, C's rows are as long as B's.
};

/// One product, as the setters describe it.
struct MatmulProblem {
  MatmulKind kind;
  TCubeTiling tiling;
  MatmulShape single;
  MatmulPitches whole;
  MatmulTensor a;
  MatmulTensor b;
  MatmulTensor bias;
  MatmulTensor scales;
  MatmulTensor sparse_index;
  uint64_t user_info = 0;
  uint64_t user_data = 0;
  bool is_hf32 = false;
  bool hf32_ties_away = false;
};

enum class MatmulRole : uint8_t {
  kNone,    ///< Before Init.
  kDirect,  ///< Works on the calling core, if that is a cube core.
  kClient,  ///< On a vector core, which asks its cube core.
  kServed,  ///< The cube core's twin of a client. Its own calls do nothing.
  kDual,    ///< Under enableMixDualMaster, where all cores make each call.
};

struct MatmulState {
  MatmulProblem problem;
  MatmulRole role = MatmulRole::kNone;
  uint8_t number = 0;  ///< Its place in REGIST_MATMUL_OBJ.
  bool has_tiling = false;

  bool restarts = true;  ///< The next Iterate begins at the first block.
  uint64_t run = 0;      ///< Tells that beginning from all others of the launch.
  int64_t step = -1;     ///< The latest Iterate's place in the order of blocks; -1 before any.

  // Of a client.
  GlobalRef workspace;
  bool is_async = false;
  int64_t fetched_step = -1;  ///< As `step`, for the latest result of an asynchronous Iterate that was handed out.
  int64_t fetched = 0;        ///< Results in the workspace that have been handed out,
  int64_t unfetched = 0;      ///< and those that have not.
  int64_t answers_due = 0;    ///< To WaitIterateAll and WaitIterateBatch.
};

struct MatmulOutput {
  MatmulTensor to;
  uint8_t atomic = 0;
  bool is_sequential = false;
};

/// When a client learns that its call is done.
enum class MatmulAnswer : uint8_t { kNow, kOnWait, kNever };

struct MatmulBatch {
  uint32_t a = 1;
  uint32_t b = 1;
  uint32_t a_stride = 0;  ///< In elements; 0 for the layout's own.
  uint32_t b_stride = 0;
  bool accumulates = false;
  uint32_t loops = 1;
};

/// The deprecated arguments of GetTensorC, as in DataCopyPad. No rows stand for no padding.
struct MatmulPadding {
  uint32_t rows = 0;
  uint32_t columns = 0;
  uint32_t source_gap = 0;
  uint32_t gap = 0;
};

/// `tiling` may be null if the kind's constants say enough.
CAIRN_CUBE_CALL void init_matmul(MatmulState& state, const MatmulKind& kind, const TCubeTiling* tiling, Site site);
/// Gives `operand` the tensor. One in UB is copied to GM now, where the cube core can reach it.
CAIRN_EXPORT void set_matmul_local(const char* name, MatmulState& state, MatmulTensor& operand, const LocalRef& tensor,
                                   uint32_t bytes, Site site);

/// `result`, if given, is the user's own place in L0C.
CAIRN_EXPORT bool iterate_matmul(MatmulState& state, bool is_sync, bool accumulates, const LocalRef* result, Site site);
CAIRN_EXPORT void get_matmul_result(MatmulState& state, const MatmulOutput& output, const MatmulPadding& padding,
                                    Site site);
/// The same into GM, and from there into UB.
CAIRN_EXPORT void get_matmul_result_twice(MatmulState& state, const MatmulOutput& output, const MatmulTensor& in_ub,
                                          Site site);
/// Waits for the next block of an asynchronous Iterate, and returns its place in the workspace.
CAIRN_EXPORT GlobalRef await_matmul_result(MatmulState& state, Site site);
/// With no output it computes nothing, and only answers.
CAIRN_EXPORT void iterate_matmul_all(MatmulState& state, const MatmulOutput* output, MatmulAnswer answer, Site site);
CAIRN_EXPORT void iterate_matmul_batch(MatmulState& state, const MatmulOutput& output, const MatmulBatch& batch,
                                       MatmulAnswer answer, Site site);
/// Into the workspace. With kNever, each loop is fetched by await_matmul_batch.
CAIRN_EXPORT void iterate_matmul_batches(MatmulState& state, const MatmulBatch& batch, MatmulOutput output,
                                         MatmulAnswer answer, Site site);
/// `in_ub`, if given, gets a copy.
CAIRN_EXPORT GlobalRef await_matmul_batch(MatmulState& state, const MatmulBatch& batch, const MatmulTensor* in_ub,
                                          Site site);
CAIRN_EXPORT void await_matmul(const char* name, MatmulState& state, Site site);
CAIRN_EXPORT void end_matmul(MatmulState& state, Site site);

inline constexpr uint32_t kMostMatmuls = 8;

/// The objects of one REGIST_MATMUL_OBJ.
struct MatmulGroup {
  MatmulState* states[kMostMatmuls] = {};
  uint32_t count = 0;
  bool has_clients = false;
};

/// On a vector core, makes the objects clients. On its cube core, serves the clients until they have all left, and
/// returns true.
CAIRN_VECTOR_CALL bool open_matmul_service(MatmulGroup& group, void* system_workspace, Site site);
CAIRN_EXPORT void leave_matmul_service(const MatmulGroup& group, Site site);

}  // namespace cairn::sdk
