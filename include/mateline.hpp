// Mateline for C++17: handles that free themselves, and errors as exceptions, over the functions of mateline.h.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Give a function to `call`, `get` or `list`, with its inputs. They supply `error` and the last output, and pass null for
// any `options`, `control` or other pointer that you leave off.
//
//     mateline::Sketch sketch = mateline::get(mateline_sketch_new, MATELINE_UNIT_MM);
//     mateline_id point = mateline::get(mateline_sketch_add_point, sketch, 18.0, 1.0);
//     mateline::Sketch undo = sketch;
//     mateline::call(mateline_sketch_remove, sketch, &point, 1);
//     std::vector<mateline_id> left = mateline::list(mateline_sketch_items, sketch, MATELINE_KIND_ENTITY);

#ifndef MATELINE_HPP
#define MATELINE_HPP

#include <array>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "mateline.h"

namespace mateline {

// A call that failed. It changed nothing.
class Error : public std::runtime_error {
public:
    explicit Error(const mateline_error *error)
        : std::runtime_error(mateline_error_message(error)), status(mateline_error_status(error)) {
        size_t count = 0;
        const mateline_id *first = mateline_error_ids(error, &count);
        ids.assign(first, first + count);
    }

    mateline_status status;
    // The items at fault.
    std::vector<mateline_id> ids;
};

namespace detail {

template <class T> struct Handle;

#define MATELINE_HANDLE(name, clone_body)                                                                              \
    template <> struct Handle<mateline_##name> {                                                                       \
        void operator()(mateline_##name *handle) const noexcept { mateline_##name##_free(handle); }                    \
        clone_body                                                                                                     \
    };
#define MATELINE_CLONES(name) MATELINE_HANDLE(name, static auto clone() { return mateline_##name##_clone; })

MATELINE_CLONES(sketch)
MATELINE_CLONES(assembly)
MATELINE_CLONES(checker)
MATELINE_HANDLE(part, )
MATELINE_HANDLE(mesh, )
MATELINE_HANDLE(robot, )
MATELINE_HANDLE(chain, )
MATELINE_HANDLE(ik, )
MATELINE_HANDLE(trajectory, )
MATELINE_HANDLE(clashes, )
MATELINE_HANDLE(recording, )
MATELINE_HANDLE(sweep_log, )
MATELINE_HANDLE(cancel, )
MATELINE_HANDLE(bytes, )
MATELINE_HANDLE(error, )

#undef MATELINE_CLONES
#undef MATELINE_HANDLE

template <class T, class = void> struct HasSize : std::false_type {};
template <class T> struct HasSize<T, std::void_t<decltype(T::struct_size)>> : std::true_type {};

// What the parameter points to that stands `Back` places before `error`.
template <size_t Back, class... Parameters>
using Pointee = std::remove_pointer_t<std::tuple_element_t<sizeof...(Parameters) - 1 - Back, std::tuple<Parameters...>>>;

// Whether the last output is an array that is as long as one of the inputs.
template <class First, class... Rest> constexpr bool writes_many() {
    using Last = Pointee<1, First, Rest...>;
    if constexpr (std::is_same_v<Last, double>) return std::is_same_v<Pointee<2, First, Rest...>, size_t>;
    return std::is_same_v<First, const double *> || std::is_same_v<Last, mateline_curve_point> ||
           std::is_same_v<Last, mateline_twist> || std::is_same_v<Last, mateline_ik_miss>;
}

// Calls `function` with `first`, nulls for the parameters that are left over, and `last`.
template <class... Parameters, class... First, class... Last>
mateline_status padded(mateline_status (*function)(Parameters...), std::tuple<First...> first, Last... last) {
    static_assert(sizeof...(First) + sizeof...(Last) <= sizeof...(Parameters), "too many arguments");
    std::array<std::nullptr_t, sizeof...(Parameters) - sizeof...(First) - sizeof...(Last)> nulls{};
    return std::apply(function, std::tuple_cat(std::move(first), nulls, std::tuple(last...)));
}

} // namespace detail

// Owns a handle, and passes for one. It moves, and cannot be copied.
template <class T> class Owner {
public:
    explicit Owner(T *handle = nullptr) noexcept : handle_(handle) {}
    operator T *() noexcept { return handle_.get(); }
    operator const T *() const noexcept { return handle_.get(); }
    T *release() noexcept { return handle_.release(); }

private:
    std::unique_ptr<T, detail::Handle<T>> handle_;
};

// A struct at its defaults, as `MATELINE_INIT` gives; or zero, for one without a `struct_size`.
template <class T> T defaults() {
    T value{};
    if constexpr (detail::HasSize<T>::value) value.struct_size = sizeof value;
    return value;
}

namespace detail {

template <class Function, class First, class... Last> void checked(Function function, First first, Last... last) {
    mateline_error *error = nullptr;
    if (detail::padded(function, std::move(first), last..., &error) != MATELINE_OK) throw Error(Owner(error));
}

} // namespace detail

// Calls a function, and throws `Error` if it fails.
template <class... Parameters, class... Arguments>
void call(mateline_status (*function)(Parameters...), Arguments &&...arguments) {
    detail::checked(function, std::forward_as_tuple(arguments...));
}

// As `call`, and returns the function's last output: a value, a `std::string` or an `Owner`.
template <class... Parameters, class... Arguments>
auto get(mateline_status (*function)(Parameters...), Arguments &&...arguments) {
    static_assert(!detail::writes_many<Parameters...>(), "this function fills an array: give one to `call`");
    using Result = detail::Pointee<1, Parameters...>;
    Result result = defaults<Result>();
    detail::checked(function, std::forward_as_tuple(arguments...), &result);
    if constexpr (std::is_same_v<Result, const char *>) {
        return std::string(result);
    } else if constexpr (std::is_pointer_v<Result>) {
        return Owner(result);
    } else {
        return result;
    }
}

// As `call`, and returns the list that the function gives through `items, capacity, count`.
template <class... Parameters, class... Arguments>
auto list(mateline_status (*function)(Parameters...), Arguments &&...arguments) {
    size_t count = 0;
    detail::checked(function, std::forward_as_tuple(arguments...), nullptr, size_t{0}, &count);
    std::vector<detail::Pointee<3, Parameters...>> items(count);
    if (count) detail::checked(function, std::forward_as_tuple(arguments...), items.data(), count, nullptr);
    return items;
}

// An `Owner` whose copy is a clone, such as an undo snapshot.
template <class T> class Value : public Owner<T> {
public:
    Value() = default;
    Value(Owner<T> &&owner) noexcept : Owner<T>(std::move(owner)) {}
    Value(Value &&) = default;
    Value(const Value &other) : Owner<T>(cloned(other)) {}
    Value &operator=(Value other) noexcept {
        Owner<T>::operator=(std::move(other));
        return *this;
    }

private:
    static Owner<T> cloned(const T *other) {
        return other ? mateline::get(detail::Handle<T>::clone(), other) : Owner<T>();
    }
};

using Sketch = Value<mateline_sketch>;
using Assembly = Value<mateline_assembly>;
using Checker = Value<mateline_checker>;
using Part = Owner<mateline_part>;
using Mesh = Owner<mateline_mesh>;
using Robot = Owner<mateline_robot>;
using Chain = Owner<mateline_chain>;
using Ik = Owner<mateline_ik>;
using Trajectory = Owner<mateline_trajectory>;
using Clashes = Owner<mateline_clashes>;
using Recording = Owner<mateline_recording>;
using SweepLog = Owner<mateline_sweep_log>;
using Cancel = Owner<mateline_cancel>;
using Bytes = Owner<mateline_bytes>;

// The content of a file in memory. It lives as long as `bytes`.
inline std::string_view view(const mateline_bytes *bytes) {
    size_t size = 0;
    const char *data = mateline_bytes_data(bytes, &size);
    return {data, size};
}

} // namespace mateline

#endif
