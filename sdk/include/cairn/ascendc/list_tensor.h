// A list of tensors in GM, as 64-bit words: the offset in bytes of the data pointers; then for each tensor its rank
// and index in one word, and its sizes; then the data pointers.
#pragma once

#include "cairn/ascendc/tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  /// Where GetDesc puts the sizes.
  void SetShapeAddr(uint64_t* sizes) { sizes_ = sizes; }

  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  uint64_t GetShape(uint32_t dimension) const { return sizes_[dimension]; }
  __gm__ T* GetDataPtr() const { return data_; }

  GlobalTensor<T> GetDataObj() const {
    uint64_t count = 1;
    for (uint32_t i = 0; i < rank_; ++i) count *= sizes_[i];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, count);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* sizes_ = nullptr;
  __gm__ T* data_ = nullptr;
};

class ListTensorDesc {
  using Site = cairn::sdk::Site;

 public:
  ListTensorDesc() = default;
  ListTensorDesc(__gm__ void* data, uint32_t bytes = UINT32_MAX, uint32_t count = UINT32_MAX) {
    Init(data, bytes, count);
  }
  void Init(__gm__ void* data, uint32_t /*bytes*/ = UINT32_MAX, uint32_t /*count*/ = UINT32_MAX) {
    words_.SetGlobalBuffer(static_cast<uint64_t*>(data));
  }

  uint32_t GetSize(Site site = Site()) const { return (first_pointer(site) - 1) / description_words(site); }

  template <class T>
  __gm__ T* GetDataPtr(uint32_t index, Site site = Site()) const {
    return reinterpret_cast<T*>(words_.GetValue(first_pointer(site) + index, site));
  }

  template <class T>
  void GetDesc(TensorDesc<T>& description, uint32_t index, Site site = Site()) const {
    const uint64_t start = 1 + index * description_words(site);
    const uint64_t header = words_.GetValue(start, site);
    description.rank_ = static_cast<uint32_t>(header);
    description.index_ = static_cast<uint32_t>(header >> 32);
    for (uint32_t i = 0; i < description.rank_; ++i) description.sizes_[i] = words_.GetValue(start + 1 + i, site);
    description.data_ = GetDataPtr<T>(index, site);
  }

 private:
  uint64_t first_pointer(Site site) const { return words_.GetValue(0, site) / sizeof(uint64_t); }

  /// All tensors have the first one's rank, and one of rank 0 still has a word for its sizes.
  uint64_t description_words(Site site) const {
    const auto rank = static_cast<uint32_t>(words_.GetValue(1, site));
    return uint64_t{1} + (rank == 0 ? 1 : rank);
  }

  GlobalTensor<uint64_t> words_;
};

}  // namespace AscendC
