/*!
[config]
kernel_name: k
clc_version_min: 12

[test]
name: checks
dimensions: 1
global_size: 12 0 0
arg_in: 0 buffer int[12] repeat -1
arg_out: 0 buffer int[12] repeat 0
arg_in: 1 int 1
arg_in: 2 buffer uchar[120] repeat 9 1 2 3 4
arg_out: 2 buffer uchar[120] repeat 9 1 2 3 4 10 2 2 3 4
!*/

/* Pragmas and attributes lay types out as clang does.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(condition) (failed = (condition) ? failed : __LINE__)
#define LAYOUT(type, size, alignment)                                                              \
    _Static_assert(sizeof(type) == (size) && __alignof__(type) == (alignment), #type)
#define PRAGMA(text) _Pragma(#text)
#define PACKED __attribute__((packed))
#define ALIGNED(bytes) __attribute__((aligned(bytes)))
#define MEMBERS { char c; long l; }
#define TWO 2

#pragma pack(push, 1)
typedef struct { uchar tag; uint value; } record;
#pragma pack(pop)
struct plain MEMBERS;
LAYOUT(record, 5, 1);
LAYOUT(struct plain, 16, 8);

#pragma pack(TWO)
struct capped { char c; int i ALIGNED(16); };
struct ALIGNED(16) raised MEMBERS;
union either MEMBERS;
struct holder { char c; struct plain p; };
#pragma pack(push, outer, 1)
#pragma pack(push)
#pragma pack(4)
struct four MEMBERS;
#pragma pack(pop, outer)
struct two MEMBERS;
#pragma pack()
struct late {
    char c;
#pragma pack(push, 1)
    long l;
};
#pragma pack(pop, 16)
struct sixteen { char c; int16 v; };
#pragma pack(0)
LAYOUT(struct capped, 6, 2);
LAYOUT(struct raised, 16, 16);
LAYOUT(union either, 8, 2);
LAYOUT(struct holder, 18, 2);
LAYOUT(struct four, 12, 4);
LAYOUT(struct two, 10, 2);
LAYOUT(struct late, 16, 8);
LAYOUT(struct sixteen, 80, 16);

PRAGMA(pack(push, 1)) struct by_operator MEMBERS; PRAGMA(pack(pop))
#pragma options align=packed
#pragma align=natural
struct natural MEMBERS;
#pragma align=reset
struct by_option MEMBERS;
#pragma options align=reset
LAYOUT(struct by_operator, 9, 1);
LAYOUT(struct natural, 16, 8);
LAYOUT(struct by_option, 9, 1);

typedef int loose ALIGNED(1);
#pragma ms_struct on
struct microsoft { char c; loose i; };
#pragma ms_struct off
struct gnu { char c; loose i; };
struct __attribute__((ms_struct)) marked { char c; loose i; };
LAYOUT(struct microsoft, 8, 4);
LAYOUT(struct gnu, 5, 1);
LAYOUT(struct marked, 8, 4);

struct PACKED announced;
struct announced MEMBERS;
typedef struct ALIGNED(32) named named;
struct named MEMBERS;
struct __attribute__((aligned)) bare { char c; };
struct standard { char c; _Alignas(8) char d; _Alignas(short) char e; };
typedef int wide ALIGNED(16);
LAYOUT(struct announced, 9, 1);
LAYOUT(named, 32, 32);
LAYOUT(struct bare, 16, 16);
LAYOUT(struct standard, 16, 8);
LAYOUT(wide[3], 16, 16);

enum PACKED small { AIR, ROCK = 255 };
enum negative { LOW = -1, HIGH = 200 } PACKED;
enum PACKED ahead;
enum ahead { ONLY = 256 };
enum ALIGNED(16) spaced { SPACED };
enum both { MINUS = -1, TOP = 0x80000000 };
enum growing { FIRST = 0x80000000, SECOND = 0x100000000 };
LAYOUT(enum small, 1, 1);
LAYOUT(enum negative, 2, 2);
LAYOUT(enum ahead, 2, 2);
LAYOUT(enum spaced, 4, 16);
LAYOUT(enum both, 8, 8);

typedef uint byte __attribute__((mode(QI)));
typedef enum { LEVEL = 200 } level __attribute__((mode(byte)));
typedef int __attribute__((__mode__(__DI__))) big;
typedef int ints __attribute__((vector_size(16)));
typedef float __attribute__((vector_size(16))) floats;
LAYOUT(byte, 1, 1);
LAYOUT(big, 8, 8);
LAYOUT(ints, 16, 16);

kernel void k(__attribute__((opencl_global)) int *out, int one, global record *records)
{
    int id = get_global_id(0), failed = 0;
    CHECK(records[2 * id].value == 0x04030201);
    records[2 * id + 1].tag++;
    records[2 * id + 1].value += one;

    enum small rock = ROCK * one;
    enum both low = MINUS * one, top = TOP * one;
    CHECK(rock == 255 && low < 0 && top > 0 && -TOP < 0);
    CHECK(sizeof ROCK == 4 && sizeof MINUS == 4 && sizeof FIRST == 8);

    int variable ALIGNED(64);
    CHECK(__alignof__(variable) == 64 && __alignof__(records->value) == 1);
    CHECK((byte)-one == 255 && (big)one << 40 == 0x10000000000);
    CHECK((level)(LEVEL * one) == 200 && __builtin_offsetof(struct holder, p.l) == 10);
    floats reals = {one, 2, 3, 4};
    CHECK(((ints)reals)[0] == 0x3f800000 && (reals + reals)[3] == 8);
    out[id] = failed;
}
