// Gives the program's large vectors huge pages. Only a program may decide this, not a library.
#include <cstdlib>
#include <new>

#include "solver/parallel/host_memory.hpp"

void* operator new(std::size_t bytes) {
  void* data = std::malloc(bytes == 0 ? 1 : bytes);
  if (data == nullptr) throw std::bad_alloc();
  wetout::prefer_huge_pages(data, bytes);
  return data;
}

void operator delete(void* data) noexcept { std::free(data); }
void operator delete(void* data, std::size_t /*bytes*/) noexcept { std::free(data); }
