// The common concepts of <concepts>. The rest come from libcu++.
#if !defined(__CUKILN_CONCEPTS_H) && __cplusplus >= 202002L
#define __CUKILN_CONCEPTS_H

namespace std {

template <class _Tp, class _Up> concept __is_same_as = is_same_v<_Tp, _Up>;
template <class _Tp, class _Up> concept same_as = __is_same_as<_Tp, _Up> && __is_same_as<_Up, _Tp>;
template <class _Tp, class _Base> concept derived_from =
    is_base_of_v<_Base, _Tp> && is_convertible_v<const volatile _Tp*, const volatile _Base*>;
template <class _From, class _To> concept convertible_to =
    is_convertible_v<_From, _To> && requires { static_cast<_To>(std::declval<_From>()); };

template <class _Tp> concept integral = is_integral_v<_Tp>;
template <class _Tp> concept signed_integral = integral<_Tp> && is_signed_v<_Tp>;
template <class _Tp> concept unsigned_integral = integral<_Tp> && !signed_integral<_Tp>;
template <class _Tp> concept floating_point = is_floating_point_v<_Tp>;

template <class _Function, class... _Args> concept invocable = is_invocable_v<_Function, _Args...>;

}  // namespace std

#endif
