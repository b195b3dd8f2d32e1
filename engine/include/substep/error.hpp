#pragma once

#include <stdexcept>

namespace substep {

/// Anything that stops Substep. The message names the cause and, where there is one, the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// An error that the caller can fix by passing something else: an option, a value or a file.
class InputError : public Error {
 public:
  using Error::Error;
};

}  // namespace substep
