#include "torch/outside_functions.hpp"

#include <algorithm>
#include <initializer_list>

#include "torch/word_table.hpp"

namespace schemacheck::torch {
namespace {

using Role = Outside::Role;

template <typename... Position>
constexpr Outside writes(Position... positions) {
  return {Role::Writes, ((1U << static_cast<unsigned>(positions)) | ...)};
}
constexpr Outside writes_last{Role::Writes, Outside::last};
constexpr Outside writes_first_or(std::string_view keyword) { return {Role::Writes, 1, keyword}; }

bool is_one_of(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

bool starts_with_any(std::string_view name, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](auto prefix) { return name.starts_with(prefix); });
}

/// By last name, since `using namespace` may hide the rest.
const WordTable<Outside>& cpp_functions() {
  static const WordTable<Outside> table{
      {writes(0),
       "memset memcpy memmove __builtin_memcpy __builtin_memset cudaMemset cudaMemsetAsync "
       "cudaMemset2DAsync cudaMemcpy cudaMemcpyAsync cudaMemcpy2D cudaMemcpy2DAsync hipMemset "
       "hipMemsetAsync hipMemcpy hipMemcpyAsync aclrtMemcpy aclrtMemcpyAsync aclrtMemset fill "
       "fill_n iota sort stable_sort clear atomic_ref gpuAtomicAdd gpuAtomicAddNoReturn "
       "gpuAtomicMax gpuAtomicMin fastAtomicAdd unsafeAtomicAdd __stcg __stcs __stwb __stwt "
       "store_matrix_sync __pipeline_memcpy_async ncclRecv ThreadStore"},
      {writes(1),
       "__builtin_nontemporal_store svst1 ncclAllReduce ncclAllGather ncclReduceScatter "
       "ncclBroadcast ncclReduce ncclAllToAll joint_matrix_store group_store StoreDirectBlocked"},
      {writes(2), "vec_xst vec_st partial_sum inclusive_scan exclusive_scan"},
      {{Role::Writes, Outside::before_last}, "transform"},
      {writes_last, "copy copy_n copy_if copy_aligned"},
      {writes(10), "cublasLtMatmul hipblasLtMatmul"},
      {writes(12),
       "cublasSgemm cublasDgemm cublasHgemm hipblasSgemm hipblasHgemm cblas_sgemm cblas_dgemm"},
      {writes(14),
       "cublasGemmEx hipblasGemmEx cublasSgemmEx cublasSgemmStridedBatched "
       "cublasHgemmStridedBatched cublasDgemmStridedBatched"},
      {writes(16), "cublasGemmStridedBatchedEx hipblasGemmStridedBatchedEx"},
      {{Role::Passes},
       "move forward ref cref as_const launder assume_aligned __builtin_assume_aligned optional "
       "make_optional Tensor OptionalTensorRef borrow_from_optional_tensor bit_cast "
       "address_space_cast multi_ptr global_ptr make_gmem_ptr recast_ptr raw_pointer_cast "
       "device_ptr device_pointer_cast __cvta_generic_to_global uintptr_t intptr_t next"},
      {{Role::Wraps},
       "make_tensor local_tile local_partition domain_offset recast group_modes flat_divide "
       "zipped_divide tiled_divide logical_divide coalesce filter_zeros span mdspan TensorRef "
       "make_TensorRef TensorAccessor PackedTensorAccessor32 PackedTensorAccessor64 "
       "GenericPackedTensorAccessor"},
      {{Role::Adopts}, "from_blob"},
      {{Role::Tuple}, "tuple make_tuple tie forward_as_tuple pair make_pair array"},
      {{Role::List}, "vector TensorList ArrayRef List variable_list tensor_list"},
      {{Role::Launches},
       "cudaLaunchKernel cudaLaunchCooperativeKernel cudaLaunchKernelExC hipLaunchKernel "
       "hipLaunchCooperativeKernel"},
      {{Role::Prints},
       "printf fprintf puts fputs fwrite fopen ofstream cout cerr madvise cudaMemAdvise "
       "hipMemAdvise cudaMemPrefetchAsync hipMemPrefetchAsync"},
      {{Role::Reads},
       "assert RECORD_FUNCTION TORCH_CHECK TORCH_INTERNAL_ASSERT STD_TORCH_CHECK "
       "CUDA_KERNEL_ASSERT device_of "
       "memcmp __ldg __ldcg __ldca __ldcs __ldlu __ldcv __builtin_prefetch vec_xl vec_ld loadu "
       "__builtin_nontemporal_load load_matrix_sync ThreadLoad ncclSend min max abs fabs fabsf "
       "fmaxf fminf exp expf log logf sqrt sqrtf rsqrtf tanhf size shape stride rank "
       "make_fragment_like make_tensor_like"},
  };
  return table;
}

/// The algorithms of CUB's `Device...` classes, which take scratch memory first.
const WordTable<Outside>& device_algorithms() {
  static const WordTable<Outside> table{
      {writes(0, 3),
       "InclusiveSum ExclusiveSum InclusiveScan ExclusiveScan Sum Max Min Reduce "
       "SortKeys SortKeysDescending HistogramEven"},
      {writes(0, 3, 5), "SortPairs SortPairsDescending"},
  };
  return table;
}

/// The families of compiler intrinsics.
Outside intrinsic(std::string_view name) {
  if (name.starts_with("_mm")) {
    const bool stores = name.find("store") != std::string_view::npos ||
                        name.find("scatter") != std::string_view::npos ||
                        (name.find("_stream_") != std::string_view::npos &&
                         name.find("load") == std::string_view::npos);
    return stores ? writes(0) : Outside{Role::Reads};
  }
  if (starts_with_any(name, {"atomic_load", "__atomic_load", "vld1", "svld1", "__riscv_vle"})) {
    return {Role::Reads};
  }
  const bool stores =
      name != "atomic" && starts_with_any(name, {"atomic", "__atomic_", "__sync_fetch_",
                                                 "__hip_atomic_", "vst1", "__riscv_vse"});
  return stores ? writes(0) : Outside{};
}

const WordTable<Outside>& python_builtins() {
  static const WordTable<Outside> table{
      {{Role::Counts}, "len int float range"},
      {{Role::Reads}, "isinstance hasattr type bool str repr id abs min max sum any all"},
      {{Role::Prints}, "print open"},
      {{Role::List}, "list tuple reversed sorted iter"},
      {{Role::Tuple}, "dict"},
      {{Role::Binds}, "functools.partial"},
      {{Role::Zip}, "zip"},
      {{Role::Enumerate}, "enumerate"},
      {{Role::Passes},
       "typing.cast torch.library.wrap_triton torch._library.triton.wrap_triton "
       "torch._library.capture_triton torch._library.wrap_triton torch.library.capture_triton "
       "triton.reinterpret triton.jit"},
  };
  return table;
}

const WordTable<Outside>& triton_functions() {
  static const WordTable<Outside> table{
      {writes_first_or("pointer"),
       "store atomic_add atomic_max atomic_min atomic_and atomic_or atomic_xor atomic_xchg "
       "atomic_cas store_tensor_descriptor _experimental_descriptor_store"},
      {{Role::Passes},
       "make_block_ptr make_tensor_descriptor _experimental_make_tensor_descriptor advance "
       "multiple_of max_contiguous max_constancy where cast broadcast_to expand_dims reshape "
       "permute trans TensorDescriptor from_tensor"},
      {{Role::Unknown}, "inline_asm_elementwise extern_elementwise"},
  };
  return table;
}

const WordTable<Outside>& cute_functions() {
  static const WordTable<Outside> table{
      {{Role::Writes, 1U << 2U, "dst"}, "copy"},
      {{Role::Writes, 1U << 1U, "dst"}, "autovec_copy basic_copy"},
      {writes_first_or("ptr"), "atomic_add atomic_max atomic_min atomic_cas atomic_exch store"},
      {{Role::Compiles}, "compile"},
      {{Role::Wraps},
       "from_dlpack make_tensor local_tile local_partition domain_offset recast_tensor group_modes "
       "flat_divide zipped_divide tiled_divide logical_divide coalesce filter_zeros composition"},
      {{Role::Passes}, "make_ptr recast_ptr"},
      {{Role::Reads}, "size rank shape make_fragment_like make_rmem_tensor_like const_expr"},
  };
  return table;
}

const WordTable<Outside>& collectives() {
  static const WordTable<Outside> table{
      {writes_first_or("tensor"), "all_reduce broadcast reduce recv irecv scatter"},
      {writes_first_or("output_tensor"), "all_gather_into_tensor"},
      {writes_first_or("tensor_list"), "all_gather"},
      {writes_first_or("output"), "reduce_scatter reduce_scatter_tensor all_to_all_single"},
  };
  return table;
}

Outside found_in(const WordTable<Outside>& table, std::string_view name, Outside otherwise = {}) {
  const Outside* found = table.find(name);
  return found != nullptr ? *found : otherwise;
}

}  // namespace

std::string_view last_name(std::string_view name) {
  return name.substr(name.find_last_of(":.") + 1);
}

Outside outside_cpp_function(std::string_view qualified_name) {
  const std::string_view name = last_name(qualified_name);
  const std::string_view space = qualified_name.substr(0, qualified_name.size() - name.size());
  if (space.find("::Device") != std::string_view::npos) return found_in(device_algorithms(), name);
  if (name == "to" && is_one_of(space, {"", "torch::stable::detail::"})) return {Role::Passes};
  const Outside known = found_in(cpp_functions(), name, intrinsic(name));
  const bool is_aten = is_one_of(space, {"at::", "torch::", "torch::stable::", "at::symint::",
                                         "torch::nn::functional::", "torch::nn::init::"});
  const bool is_plumbing = known.role == Role::Passes || known.role == Role::List ||
                           known.role == Role::Adopts || name.ends_with("Accessor") ||
                           name.ends_with("32") || name.ends_with("64");
  if ((is_aten && !is_plumbing) || name == "resize_output") return {Role::Aten};
  return known.role == Role::Unknown && name.ends_with("Guard") ? Outside{Role::Reads} : known;
}

Outside outside_python_function(std::string_view dotted_name) {
  if (const Outside* builtin = python_builtins().find(dotted_name)) return *builtin;
  const std::string_view name = last_name(dotted_name);
  const std::string_view module = dotted_name.substr(0, dotted_name.size() - name.size());
  if (is_one_of(module, {"torch.", "torch.Tensor.", "torch.nn.functional.", "torch.nn.init.",
                         "torch.linalg.", "torch.special.", "torch.fft."})) {
    return {name == "save" ? Role::Prints : Role::Aten};
  }
  if (module.starts_with("cutlass.")) return found_in(cute_functions(), name);
  if (module == "torch.distributed.") return found_in(collectives(), name);
  if (!module.starts_with("triton.")) return {};
  return found_in(triton_functions(), name,
                  {module == "triton.language." ? Role::Reads : Role::Unknown});
}

Outside outside_method(std::string_view name) {
  static const WordTable<Outside> table{
      {{Role::Writes, Outside::first_memory}, "store Store"},
      {writes(0), "atomic_add fetch_add fetch_sub fetch_max fetch_min fetch_or exchange scatter"},
      {writes(1), "memcpy memset fill add_output add_owned_output"},
      {{Role::Reads},
       "load Load size stride sizes strides shape layout numel empty has_value reserve keys "
       "add_input add_const_input save_for_backward"},
      {{Role::Keeps},
       "to cast advance get_raw get_pointer get_multi_ptr value vec copy values "
       "mark_layout_dynamic mark_compact_shape_dynamic"},
      {{Role::Passes},
       "partition_S partition_D partition_A partition_B partition_C retile_S retile_D"},
      {{Role::Unwraps}, "data begin end"},
      {{Role::Stores}, "append push_back emplace_back insert extend"},
      {{Role::Item}, "at get front back pop"},
  };
  return found_in(table, name);
}

}  // namespace schemacheck::torch
