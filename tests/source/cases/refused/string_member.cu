// of 'Named', because it holds 'std::string'
#include <string>
struct Named {
  std::string name;
};
__device__ int value = sizeof(Named);
