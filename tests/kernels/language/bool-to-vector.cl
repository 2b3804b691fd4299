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
!*/

/* A true is -1 when cast or assigned to a vector, and 1 in a literal or as an operand.
 * Each work-item reports the line of a failed check, or 0. */
#define CHECK(vector, value) (failed = all((vector) == (value)) ? failed : __LINE__)

int4 passed(int4 v) { return v; }
int4 returned(bool b) { return b; }

kernel void k(global int *out, int one)
{
    int id = get_global_id(0), n = id & one, failed = 0;
    bool b = n;
    int4 zero = 0, initialised = b, assigned, updated = 0, array[2] = {b, b};
    struct { int4 v; } record = {b};
    float4 real = b;
    uchar2 narrow = b;
    assigned = b;
    updated += b;

    CHECK((int4)b, -n);
    CHECK((int4)true, -1);
    CHECK((float4)b, (float)-n);
    CHECK(initialised, -n);
    CHECK(assigned, -n);
    CHECK(array[1], -n);
    CHECK(record.v, -n);
    CHECK(real, (float)-n);
    CHECK(narrow, (uchar)-n);
    CHECK(passed(b), -n);
    CHECK(returned(b), -n);
    CHECK(add_sat(zero, b), -n);
    CHECK(bitselect(zero, zero + 6, b), 6 * n);
    CHECK(min(b, zero), -n);

    CHECK((int4)(b), n);
    CHECK((int4)(true), 1);
    CHECK((float4)(b), (float)n);
    CHECK((int4)(b, b, b, b), n);
    CHECK(((int4){b, b, b, b}), n);
    CHECK((int4)(n == 1), n);
    CHECK(updated, n);
    CHECK(zero + b, n);
    CHECK(b | zero, n);
    CHECK((zero + 1) << b, 1 + n);
    CHECK(one ? b : zero, n);
    CHECK(zero == 0 ? b : zero, n);
    CHECK(max(zero, b), n);
    CHECK(clamp(zero, b, b), n);
    CHECK(mix((float4)(0), (float4)(2), b), 2.0f * n);
    CHECK(step(b, (float4)(0)), 1.0f - n);
    CHECK(ldexp((float4)(1), b), 1.0f + n);
    CHECK(fmax((float4)(0), b), (float)n);
    out[id] = failed;
}
