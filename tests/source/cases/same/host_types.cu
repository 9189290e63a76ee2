// Traits and detectors whose answers can be told, though a host type is near.
#include "../host_types.cuh"

#define MAKES(...) std::is_constructible<__VA_ARGS__>::value

VALUE(string, MAKES(FromString, const char*) + 2 * MAKES(FromString, char (&)[3]) +
                  4 * MAKES(FromString, int) + 8 * MAKES(FromString, Plain) +
                  16 * std::is_convertible_v<const char*, FromString>)
VALUE(vector, MAKES(FromVector, int) + 2 * MAKES(FromVector, int*) + 4 * MAKES(FromVector, Plain))
VALUE(shared, MAKES(FromShared, std::nullptr_t) + 2 * MAKES(FromShared, int*))
VALUE(function, MAKES(FromFunction, std::nullptr_t) + 2 * MAKES(FromFunction, Plain) +
                    4 * MAKES(FromFunction, int))
VALUE(stream, MAKES(FromStream, int) + 2 * MAKES(FromStream, const char*))
VALUE(unnamed_class, MAKES(FromName, const char*) + 2 * MAKES(FromName, float))
VALUE(device_overloads, Mixed(3).n + 10 * Mixed(4, 1.F).n + 100 * MAKES(Mixed, Plain))
VALUE(methods, GreetsText<Getters>::value + 2 * GreetsNumber<Getters>::value +
                   4 * HasVec<Getters>::value + 8 * HasId<Getters>::value +
                   16 * HasVecSize<Plain>::value + 32 * HasSecret<Getters>::value)
VALUE(results, std::is_integral_v<decltype(Getters().vec())> +
                   2 * std::is_class_v<decltype(Getters().vec())> +
                   4 * std::is_reference_v<decltype(Getters().name())>)
VALUE(members, std::is_same_v<decltype(Getters::tally), int> +
                   2 * std::is_integral_v<decltype(Holder::steps)> +
                   4 * std::is_integral_v<decltype(Holder::items)> + 8 * HasItems<Holder>::value)
VALUE(bases, HasMappedType<Row>::value + 2 * HasOther<Row>::value +
                 4 * HasValueType<OwnRow>::value + 8 * HasValueType<PrivateRow>::value +
                 16 * HasValueType<Failure>::value + 32 * HasValueType<Plain>::value +
                 64 * HasSize<Plain>::value + 128 * HasSize<int>::value + 256 * Row::kOwn)
VALUE(holders, std::is_trivially_copyable_v<Holder> + 2 * std::is_class_v<Holder> +
                   4 * std::is_pod_v<Holder> + 8 * std::is_copy_assignable_v<Row> +
                   16 * std::is_copy_constructible_v<Holder*> + 32 * MAKES(Holder&, Holder&))

extern "C" __global__ void pointer(Holder* holder, Holder** out) { *out = holder; }
