#include "solver/parallel/row_set.hpp"

#include "solver/parallel/kernels.hpp"

namespace wetout {
namespace {

struct InsertSlice {
  Rows rows;
  std::span<std::uint32_t> words;

  WETOUT_HD void operator()(Index slice) const { words[slice] |= rows.in_slice(slice); }
};

struct CountSlice {
  std::span<const std::uint32_t> words;

  WETOUT_HD Index operator()(Index slice) const { return count_bits(words[slice]); }
};

}  // namespace

void RowSet::insert(Rows rows) {
  for_each(*exec_, {rows.begin / slice_height, slices_for(rows.end)}, InsertSlice{rows, words_});
}

Index RowSet::size() const { return reduce(*exec_, count(words_), CountSlice{words_}); }

}  // namespace wetout
