#include "core/kernel_set.hpp"

#include <algorithm>

namespace substep::sim {

Kernel KernelSet::add(const std::string& name, std::initializer_list<Argument> own) {
  Entry& entry = entries_.emplace_back(Entry{program_.kernel(name)});
  for (const Argument& argument : shared_) {
    if (entry.kernel.takes(argument.name)) entry.kernel.set({argument});
  }
  entry.kernel.set(own);
  for (const Argument& argument : own) entry.own.push_back(argument.name);
  return entry.kernel;
}

void KernelSet::share(std::initializer_list<Argument> arguments) {
  for (const Argument& argument : arguments) set(shared_.emplace_back(argument));
}

void KernelSet::set(const Argument& argument) const {
  for (const Entry& entry : entries_) {
    const bool own = std::ranges::find(entry.own, argument.name) != entry.own.end();
    if (!own && entry.kernel.takes(argument.name)) entry.kernel.set({argument});
  }
}

}  // namespace substep::sim
