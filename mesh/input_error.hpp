#pragma once
#include <stdexcept>
#include <string>

namespace wetout {

/// Something that the user gave is wrong. The message says where, what, and what to do.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
  /// @param place  "file:line", or the option that holds the fault
  InputError(const std::string& place, const std::string& message)
      : std::runtime_error(place + ": " + message) {}
};

}  // namespace wetout
