// <sys/param.h>
#ifndef __CUKILN_PARAM_H
#define __CUKILN_PARAM_H

// Spelled as glibc and most programs spell them, so that a second definition is no conflict.
#define MIN(a, b) (((a) < (b)) ? (a) : (b))
#define MAX(a, b) (((a) > (b)) ? (a) : (b))
#define NBBY 8
#define MAXPATHLEN 4096
#define howmany(__x, __y) (((__x) + ((__y)-1)) / (__y))
#define roundup(__x, __y) ((((__x) + ((__y)-1)) / (__y)) * (__y))
#define powerof2(__x) ((((__x)-1) & (__x)) == 0)

#endif
