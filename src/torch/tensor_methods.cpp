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
      {TensorUse::InPlace,
       "abs_ absolute_ acos_ acosh_ add_ addbmm_ addcdiv_ addcmul_ addmm_ addmv_ addr_ "
       "alpha_dropout_ apply_ arccos_ arccosh_ arcsin_ arcsinh_ arctan2_ arctan_ arctanh_ asin_ "
       "asinh_ atan2_ atan_ atanh_ baddbmm_ bernoulli_ bitwise_and_ bitwise_left_shift_ "
       "bitwise_not_ bitwise_or_ bitwise_right_shift_ bitwise_xor_ cauchy_ ceil_ celu_ clamp_ "
       "clamp_max_ clamp_min_ clip_ conj_physical_ constant_ copy_ copy_sparse_to_sparse_ "
       "copysign_ cos_ cosh_ cumprod_ cumsum_ deg2rad_ digamma_ dirac_ div_ divide_ dropout_ elu_ "
       "embedding_renorm_ eq_ erf_ erfc_ erfinv_ exp2_ exp_ expm1_ exponential_ eye_ "
       "feature_alpha_dropout_ feature_dropout_ fill_ fill_diagonal_ fix_ float_power_ floor_ "
       "floor_divide_ fmod_ frac_ gcd_ ge_ gelu_ geometric_ greater_ greater_equal_ gt_ "
       "hardsigmoid_ hardswish_ hardtanh_ heaviside_ hypot_ i0_ igamma_ igammac_ index_add_ "
       "index_copy_ index_fill_ index_put_ index_reduce_ kaiming_normal_ kaiming_uniform_ lcm_ "
       "ldexp_ le_ leaky_relu_ lerp_ less_ less_equal_ lgamma_ log10_ log1p_ log2_ log_ "
       "log_normal_ logical_and_ logical_not_ logical_or_ logical_xor_ logit_ lt_ map2_ map_ "
       "masked_fill_ masked_scatter_ mish_ mul_ multiply_ mvlgamma_ nan_to_num_ ne_ neg_ negative_ "
       "nextafter_ normal_ not_equal_ ones_ orthogonal_ polygamma_ pow_ put_ rad2deg_ random_ "
       "reciprocal_ relu6_ relu_ remainder_ renorm_ resize_as_sparse_ round_ rrelu_ "
       "rrelu_with_noise_ rsqrt_ scatter_ scatter_add_ scatter_reduce_ selu_ sgn_ "
       "shallow_copy_data_ sigmoid_ sign_ silu_ sin_ sinc_ sinh_ sparse_ sparse_resize_ "
       "sparse_resize_and_clear_ sqrt_ square_ sub_ subtract_ tan_ tanh_ threshold_ tril_ triu_ "
       "true_divide_ trunc_ trunc_normal_ uniform_ xavier_normal_ xavier_uniform_ xlogy_ zero_ "
       "zeros_"},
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
  if (!name.ends_with('_') || name.ends_with("__")) return TensorUse::Reads;
  // Any other is one of ATen's private functions, or a method of some subclass.
  return name.starts_with('_') ? TensorUse::InPlace : TensorUse::Leaks;
}

}  // namespace schemacheck::torch
