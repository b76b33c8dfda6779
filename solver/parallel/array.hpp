#pragma once
#include <span>
#include <utility>
#include <vector>

#include "solver/parallel/executor.hpp"

namespace wetout {

/// Values in an executor's memory, zero at first. Kernels take it as a span.
template <class T>
class Array {
 public:
  Array() = default;
  Array(Executor& exec, std::size_t size, Executor::Memory memory = Executor::Memory::own)
      : exec_(&exec),
        memory_(memory),
        values_(size == 0 ? nullptr : static_cast<T*>(exec.allocate(size * sizeof(T), memory)), size) {}
  Array(Executor& exec, const std::vector<T>& values) : Array(exec, values.size()) { upload(values); }

  Array(Array&& other) noexcept { *this = std::move(other); }
  Array& operator=(Array&& other) noexcept {
    std::swap(exec_, other.exec_);
    std::swap(memory_, other.memory_);
    std::swap(values_, other.values_);
    return *this;
  }
  ~Array() {
    if (!values_.empty()) exec_->release(values_.data(), memory_);
  }

  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] T* data() { return values_.data(); }
  [[nodiscard]] const T* data() const { return values_.data(); }
  [[nodiscard]] std::span<T> span() { return values_; }
  operator std::span<T>() { return values_; }
  operator std::span<const T>() const { return values_; }

  void clear() {
    if (!values_.empty()) exec_->clear(data(), values_.size_bytes());
  }
  /// Overwrites values from `first` on.
  void upload(std::span<const T> values, std::size_t first = 0) {
    if (!values.empty()) exec_->copy(data() + first, values.data(), values.size_bytes());
  }
  /// `size` values from `first` on.
  [[nodiscard]] std::vector<T> download(std::size_t first, std::size_t size) const {
    std::vector<T> values(size);
    if (size > 0) exec_->copy(values.data(), data() + first, size * sizeof(T));
    return values;
  }
  [[nodiscard]] std::vector<T> download() const { return download(0, size()); }
  [[nodiscard]] T download_one(std::size_t at) const { return download(at, 1).front(); }

 private:
  Executor* exec_ = nullptr;
  Executor::Memory memory_ = Executor::Memory::own;
  std::span<T> values_;
};

}  // namespace wetout
