#include "overlay/requests.hpp"

#include <algorithm>

namespace substep::app {

void Requests::add(request::Any request) {
  const std::size_t kind = request.index();
  std::erase_if(list_, [kind](const request::Any& each) { return each.index() == kind; });
  const auto later = [kind](const request::Any& each) { return each.index() > kind; };
  list_.insert(std::find_if(list_.begin(), list_.end(), later), std::move(request));
}

}  // namespace substep::app
