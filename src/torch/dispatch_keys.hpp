#pragma once

#include <optional>
#include <span>
#include <string_view>

namespace schemacheck::torch {

/// The names of dispatch keys that Python may pass, in any known release.
std::span<const std::string_view> dispatch_keys();

struct DeviceType {
  std::string_view name;
  std::string_view key;
};

/// Those that have a key. A plug-in can add one more, by renaming `privateuseone`.
std::span<const DeviceType> device_types();
std::optional<std::string_view> key_of_device(std::string_view device_type);

/// The `CUDA` of `AutogradCUDA` or `SparseCUDA`.
std::string_view device_part(std::string_view key);
/// Whether only a tensor on one kind of device selects the key, as for `CUDA` and `SparseCPU`.
bool is_device_key(std::string_view key);

}  // namespace schemacheck::torch
