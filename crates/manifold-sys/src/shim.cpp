// A C interface to the Manifold functions that Mateline uses. Every solid is evaluated before it is returned, and no
// exception crosses the interface.

#include <manifold/manifold.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>
#include <vector>

using manifold::ExecutionContext;
using manifold::Manifold;

namespace {

// The values must match `ManifoldError::check_status`.
enum Status : int32_t { kOk, kNotClosed, kOutOfMemory, kCancelled, kFailed };

// The values must match `ffi::Operation`.
enum Operation : int32_t { kUnion, kDifference };

template <typename Work>
Status catch_exceptions(Work work) noexcept {
  try {
    return work();
  } catch (const std::bad_alloc&) {
    return kOutOfMemory;
  } catch (...) {
    return kFailed;
  }
}

// Evaluates `solid` and moves it to the heap. `Manifold::Status` runs the deferred Boolean, and polls the context.
Status evaluate(Manifold solid, Manifold** result) {
  switch (solid.Status()) {
    case Manifold::Error::NoError:
      *result = new Manifold(std::move(solid));
      return kOk;
    case Manifold::Error::NotManifold:
      return kNotClosed;
    case Manifold::Error::Cancelled:
      return kCancelled;
    default:
      return kFailed;
  }
}

}  // namespace

extern "C" {

int32_t manifold_shim_context_new(ExecutionContext** result) noexcept {
  return catch_exceptions([&] {
    *result = new ExecutionContext();
    return kOk;
  });
}

void manifold_shim_context_cancel(ExecutionContext* context) noexcept { context->Cancel(); }

void manifold_shim_context_free(ExecutionContext* context) noexcept { delete context; }

int32_t manifold_shim_new(const double* positions, size_t vertex_count, const uint32_t* triangles,
                          size_t triangle_count, ExecutionContext* context, Manifold** result) noexcept {
  return catch_exceptions([&] {
    manifold::MeshGL64 mesh;
    mesh.vertProperties.assign(positions, positions + 3 * vertex_count);
    mesh.triVerts.assign(triangles, triangles + 3 * triangle_count);
    return evaluate(context->FromMeshGL(mesh), result);
  });
}

int32_t manifold_shim_intersect(const Manifold* a, const Manifold* b, const double* a_from_b,
                                ExecutionContext* context, Manifold** result) noexcept {
  return catch_exceptions([&] {
    return evaluate((*a ^ b->Transform(manifold::mat3x4(a_from_b))).WithContext(*context), result);
  });
}

int32_t manifold_shim_combine(const Manifold* const* solids, size_t solid_count, int32_t operation,
                              ExecutionContext* context, Manifold** result) noexcept {
  return catch_exceptions([&] {
    std::vector<Manifold> operands;
    for (size_t index = 0; index < solid_count; ++index) operands.push_back(*solids[index]);
    const auto type = operation == kDifference ? manifold::OpType::Subtract : manifold::OpType::Add;
    return evaluate(Manifold::BatchBoolean(operands, type).WithContext(*context), result);
  });
}

int32_t manifold_shim_read(const Manifold* solid, void* user_data,
                           void (*callback)(void*, const double*, size_t, const uint64_t*, size_t)) noexcept {
  return catch_exceptions([&] {
    const manifold::MeshGL64 mesh = solid->GetMeshGL64();
    if (mesh.numProp != 3) return kFailed;
    if (mesh.NumTri() > 0) {
      callback(user_data, mesh.vertProperties.data(), mesh.NumVert(), mesh.triVerts.data(), mesh.NumTri());
    }
    return kOk;
  });
}

void manifold_shim_free(Manifold* solid) noexcept { delete solid; }

}  // extern "C"
