#include "torch/dispatch_keys.hpp"

#include <algorithm>

namespace schemacheck::torch {
namespace {

constexpr std::string_view all_dispatch_keys[] = {
    // clang-format off
    "ADInplaceOrView", "AutocastCPU", "AutocastCUDA", "AutocastHPU", "AutocastIPU", "AutocastMAIA",
    "AutocastMPS", "AutocastMTIA", "AutocastPrivateUse1", "AutocastXLA", "AutocastXPU", "Autograd",
    "AutogradCPU", "AutogradCUDA", "AutogradFunctionality", "AutogradHPU", "AutogradIPU",
    "AutogradLazy", "AutogradMPS", "AutogradMeta", "AutogradNestedTensor", "AutogradOther",
    "AutogradPrivateUse1", "AutogradPrivateUse2", "AutogradPrivateUse3", "AutogradXLA",
    "AutogradXPU", "BackendSelect", "Batched", "BatchedNestedTensor", "CPU", "CUDA",
    "CompositeExplicitAutograd", "CompositeExplicitAutogradNonFunctional",
    "CompositeImplicitAutograd", "CompositeImplicitAutogradNestedTensor", "Conjugate",
    "CustomRNGKeyId", "DeferredInit", "Dense", "FPGA", "Fake", "FuncTorchBatched",
    "FuncTorchBatchedDecomposition", "FuncTorchDynamicLayerBackMode",
    "FuncTorchDynamicLayerFrontMode", "FuncTorchGradWrapper", "FuncTorchVmapMode", "Functionalize",
    "HIP", "HPU", "IPU", "Lazy", "MAIA", "MPS", "MTIA", "Meta", "Metal", "MkldnnCPU", "Named",
    "Negative", "NestedTensor", "NestedTensorCPU", "NestedTensorCUDA", "NestedTensorHPU",
    "NestedTensorMeta", "NestedTensorPrivateUse1", "NestedTensorXPU", "ORT", "PreDispatch",
    "PrivateUse1", "PrivateUse2", "PrivateUse3", "Python", "PythonDispatcher", "PythonTLSSnapshot",
    "Quantized", "QuantizedCPU", "QuantizedCUDA", "QuantizedPrivateUse1", "QuantizedXPU", "Sparse",
    "SparseCPU", "SparseCUDA", "SparseCsr", "SparseCsrCPU", "SparseCsrCUDA", "SparseCsrHIP",
    "SparseCsrMPS", "SparseCsrMeta", "SparseCsrPrivateUse1", "SparseCsrVE", "SparseCsrXPU",
    "SparseHIP", "SparseMPS", "SparseMeta", "SparsePrivateUse1", "SparseVE", "SparseXPU",
    "TESTING_ONLY_GenericMode", "TESTING_ONLY_GenericWrapper", "Tracer", "Undefined", "VE",
    "VmapMode", "Vulkan", "XLA", "XPU", "ZeroTensor",
    // clang-format on
};

constexpr DeviceType all_device_types[] = {
    {"cpu", "CPU"},
    {"cuda", "CUDA"},
    {"xpu", "XPU"},
    {"mps", "MPS"},
    {"meta", "Meta"},
    {"hip", "HIP"},
    {"hpu", "HPU"},
    {"ipu", "IPU"},
    {"xla", "XLA"},
    {"lazy", "Lazy"},
    {"mtia", "MTIA"},
    {"maia", "MAIA"},
    {"ort", "ORT"},
    {"ve", "VE"},
    {"fpga", "FPGA"},
    {"vulkan", "Vulkan"},
    {"privateuseone", "PrivateUse1"},
};

}  // namespace

std::span<const std::string_view> dispatch_keys() { return all_dispatch_keys; }

std::span<const DeviceType> device_types() { return all_device_types; }

std::optional<std::string_view> key_of_device(std::string_view device_type) {
  for (const DeviceType& device : all_device_types) {
    if (device.name == device_type) return device.key;
  }
  return std::nullopt;
}

std::string_view device_part(std::string_view key) {
  for (const std::string_view prefix :
       {"Autograd", "Autocast", "SparseCsr", "Sparse", "Quantized", "NestedTensor"}) {
    if (key.starts_with(prefix)) return key.substr(prefix.size());
  }
  return key;
}

bool is_device_key(std::string_view key) {
  if (key.starts_with("Auto")) return false;
  key = device_part(key);
  return std::ranges::any_of(all_device_types,
                             [&](const DeviceType& device) { return device.key == key; });
}

}  // namespace schemacheck::torch
