#pragma once

#include <functional>

#include "kernels/core/types.hpp"

namespace hairtrigger {

/// Copies bytes to where a back end's stages can read them for as long as it lives.
using Upload = std::function<const void*(const void* bytes, size_t size)>;

template <class Values, class T = typename Values::value_type>
const T* uploaded(const Values& values, const Upload& upload) {
  return static_cast<const T*>(upload(values.data(), values.size() * sizeof(T)));
}

}  // namespace hairtrigger
