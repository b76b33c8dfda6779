#pragma once
#include <cmath>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

#include "solver/parallel/array.hpp"

namespace wetout {

/// Values that all ranks have alike, laid out as a list of numbers or taken back from one.
class Record {
 public:
  Record() = default;
  explicit Record(std::vector<double> stored) : numbers_(std::move(stored)), restores_(true) {}

  template <class... T>
  void operator()(T&... values) {
    (pass(values), ...);
  }

  /// @param each  passes an item's members
  template <class T, class Each>
  void list(std::vector<T>& items, Each each) {
    std::size_t size = items.size();
    pass(size);
    items.resize(size);
    for (T& item : items) each(item);
  }

  [[nodiscard]] const std::vector<double>& numbers() const { return numbers_; }

 private:
  template <class T>
  void pass(T& value) {
    if (!restores_) return numbers_.push_back(static_cast<double>(value));
    value = static_cast<T>(numbers_.at(taken_++));
  }

  void pass(std::optional<double>& value) {
    double number = value.value_or(std::numeric_limits<double>::quiet_NaN());
    pass(number);
    value = std::isnan(number) ? std::nullopt : std::optional(number);
  }

  template <class T>
  void pass(std::vector<T>& values) {
    list(values, [&](T& value) { pass(value); });
  }

  std::vector<double> numbers_;
  std::size_t taken_ = 0;
  bool restores_ = false;
};

/// Where a fill is put between two steps, or comes back from, on any ranks and device. Each part of a fill
/// names what it has in one `persist`, which serves both ways. Those names and the order within a record are
/// the checkpoint's format. All calls are collective.
class Archive {
 public:
  static constexpr std::int64_t newest_format = 2;

  explicit Archive(Index owned) : owned_(owned) {}
  Archive(const Archive&) = delete;
  Archive& operator=(const Archive&) = delete;
  virtual ~Archive() = default;

  [[nodiscard]] virtual bool restores() const = 0;
  [[nodiscard]] virtual std::int64_t format() const { return newest_format; }
  virtual void record(const std::string& name, const std::function<void(Record&)>& describe) = 0;
  /// A value for each owned node.
  virtual void field(const std::string& name, std::span<double> values) = 0;
  virtual void field(const std::string& name, std::span<float> values) = 0;

  /// Leaves out the ghosts.
  template <class T>
  void field(const std::string& name, Array<T>& array) {
    std::vector<T> values = array.download(0, owned_);
    std::vector<std::conditional_t<sizeof(T) == 1 || std::is_same_v<T, float>, float, double>> numbers(
        owned_);
    for (Index node = 0; node < owned_; ++node) convert(values[node], numbers[node]);
    field(name, std::span(numbers));
    if (!restores()) return;
    for (Index node = 0; node < owned_; ++node) convert(numbers[node], values[node]);
    array.upload(values);
  }

 private:
  template <class From, class To>
  static void convert(From from, To& to) {
    to = static_cast<To>(from);
  }

  Index owned_;
};

}  // namespace wetout
