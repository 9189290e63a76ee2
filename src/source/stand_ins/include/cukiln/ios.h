// The integer types of <ios>.
#ifndef __CUKILN_IOS_H
#define __CUKILN_IOS_H

namespace std {

typedef long streamoff;
typedef long streamsize;

}  // namespace std

#endif
