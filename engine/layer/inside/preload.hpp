#pragma once

// The way in that needs nothing of the ICD loader: this library is put into the program from the start, and stands
// between the two.

namespace substep::layer {

/// The ICD loader's own function, or null.
[[nodiscard]] void* find_in_loader(const char* name);
[[nodiscard]] bool lies_in_loader(void* function);

/// What to give a program that has looked `name` up and been given `found`: a hook, or `found` itself.
[[nodiscard]] void* opencl_hook_for(const char* name, void* found);

}  // namespace substep::layer
