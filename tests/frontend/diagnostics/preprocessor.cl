#if -1 < 0U || 1 / 1 != 1 || (0 && 1 / 0) || 'a' != 97 || UNDEFINED || (2 ? 0 : 1 % 0)
#error wrong
#elif defined(cl_khr_fp64) && !defined cl_khr_fp16 && -1 >> 1 == -1 && 0xffffffff > -1
#warning right // warning: #warning right
#elif 1 / 0
#else
#unknown
#endif
#define SAME 1 + 1
#define SAME 1 + 1
#define SAME 2 // warning: 'SAME' is redefined
#define M_PI 3
#pragma OPENCL EXTENSION cl_khr_fp16 : enable // warning: not supported
_Pragma("OPENCL FP_CONTRACT SOMETIMES") // warning: expected ON, OFF or DEFAULT
// ----
#error don't go on // error: #error don't go on
// ----
#if 1 / 0 // error: division by zero
#endif
// ----
#if 1 + // error: expected a value
#endif
// ----
#ifdef X // error: has no #endif
// ----
#endif // error: #endif without #if
// ----
#if 0
#else
#else // error: #else after #else
#endif
// ----
#include "absent.h" // error: cannot find the file 'absent.h'
// ----
#import x // error: unknown directive
// ----
#define F(a, b) a
F(1) // error: takes 2 arguments, not 1
// ----
#define F(a) a
F(1 // error: never end
// ----
#define F(a) #b // error: must be followed by a macro parameter
// ----
#define F(a, a) a // error: two macro parameters
// ----
#define JOIN(a, b) a##b
JOIN(+, x) // error: forms '+x'
// ----
constant char c = @; // error: stray character '@'
// ----
constant char s[] = "open; // error: is missing
// ----
/* // error: this comment never ends
