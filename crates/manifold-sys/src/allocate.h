// Force-included before each of Manifold's sources. Manifold's vectors call `malloc` and `free` unqualified, and abort
// the process if allocation fails. Name lookup finds these overloads first, which throw `std::bad_alloc` instead. The
// shim converts that exception to an error.

#include <cstddef>
#include <new>

namespace manifold {

inline void* malloc(std::size_t bytes) { return ::operator new(bytes); }
// A template is an exact match, so it is preferred to the `free` that argument-dependent lookup finds in `std`.
template <typename T>
void free(T* memory) noexcept { ::operator delete(memory); }

}  // namespace manifold
