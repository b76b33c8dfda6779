#include "mesh/formats/id_list.hpp"

namespace wetout {

std::vector<Index> IdList::positions_in(const IdIndex& index) const {
  std::vector<Index> positions;
  for (const Range& range : ranges_) {
    if (range.size() < index.count_between(range.first, range.last)) {  // a wide step
      for (Id id = range.first; id <= range.last; id += range.step) {
        if (const Index position = index.find(id); position >= 0) positions.push_back(position);
      }
    } else {
      index.for_each_between(range.first, range.last, [&](Id id, Index position) {
        if (range.step == 1 || (id - range.first) % range.step == 0) positions.push_back(position);
      });
    }
    // Overlapping ranges must not pile up.
    if (positions.size() / 2 > static_cast<std::size_t>(index.size())) make_ascending(positions);
  }
  make_ascending(positions);
  return positions;
}

std::int64_t IdList::most_in(const IdIndex& index) const {
  std::int64_t sum = 0;
  for (const Range& range : ranges_)
    sum += std::min<std::int64_t>(range.size(), index.count_between(range.first, range.last));
  return sum;
}

}  // namespace wetout
