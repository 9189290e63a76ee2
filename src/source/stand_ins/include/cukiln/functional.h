// The rest of <functional>.
#if !defined(__CUKILN_FUNCTIONAL_H) && __cplusplus >= 201703L
#define __CUKILN_FUNCTIONAL_H

#define __cpp_lib_invoke 201411L

namespace std {

template <class _Function, class... _Args>
__device__ constexpr auto invoke(_Function&& __function, _Args&&... __args)
    __CUKILN_RETURNS(std::__call_with(static_cast<_Function&&>(__function),
                                      static_cast<_Args&&>(__args)...))
#if __cplusplus >= 202002L
struct identity {
  using is_transparent = void;
  template <class _Tp> __device__ constexpr _Tp&& operator()(_Tp&& __x) const noexcept {
    return static_cast<_Tp&&>(__x);
  }
};
#endif

}  // namespace std

#endif
