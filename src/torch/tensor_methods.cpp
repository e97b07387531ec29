#include "torch/tensor_methods.hpp"

#include "torch/word_table.hpp"

namespace schemacheck::torch {

TensorUse tensor_use(std::string_view name) {
  static const WordTable<TensorUse> uses{
      {TensorUse::Measures,
       "size sizes shape stride strides dim ndim numel item element_size storage_offset sym_size "
       "sym_sizes sym_numel"},
      {TensorUse::Same, "requires_grad_ share_memory_ detach_ _coalesced_ rename_ value get"},
      {TensorUse::View,
       "view view_as view_symint view_as_real view_as_complex as_strided as_strided_symint alias "
       "detach data t T mT transpose permute swapaxes swapdims movedim moveaxis squeeze unsqueeze "
       "unflatten expand expand_as expand_symint broadcast_to narrow narrow_symint select "
       "select_symint slice slice_symint diagonal unfold real imag"},
      {TensorUse::Views,
       "split split_with_sizes chunk unbind tensor_split hsplit vsplit dsplit split_symint"},
      {TensorUse::Reshape, "reshape reshape_as reshape_symint flatten ravel"},
      {TensorUse::MaybeCopy,
       "contiguous expect_contiguous to type type_as toType cpu cuda xpu float double half "
       "bfloat16 int long short char byte bool as_tensor asarray conj H mH adjoint resolve_conj "
       "resolve_neg positive pin_memory coalesce atleast_1d atleast_2d atleast_3d dropout"},
      {TensorUse::Restride,
       "as_strided_ resize_ resize_as_ set_ squeeze_ swapaxes_ swapdims_ t_ transpose_ unsqueeze_ "
       "resize_output resize__symint"},
      {TensorUse::Pointer, "data_ptr mutable_data_ptr"},
      {TensorUse::ConstPointer, "const_data_ptr"},
      {TensorUse::Accessor,
       "accessor packed_accessor packed_accessor32 packed_accessor64 generic_packed_accessor"},
      {TensorUse::Leaks,
       "storage untyped_storage unsafeGetTensorImpl getIntrusivePtr numpy __dlpack__ to_dlpack "
       "__cuda_array_interface__ as_subclass index values _values indices _indices grad "
       "mutable_grad "
       "batch_norm native_batch_norm instance_norm embedding embedding_bag rrelu_with_noise "
       "fused_moving_avg_obs_fake_quant compile vmap cond while_loop"},
  };
  if (const TensorUse* use = uses.find(name)) return *use;
  return name.ends_with('_') && !name.ends_with("__") ? TensorUse::InPlace : TensorUse::Reads;
}

}  // namespace schemacheck::torch
