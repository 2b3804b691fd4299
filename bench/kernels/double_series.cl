// Roots, logarithms and a polynomial in double precision.
// global: 524288
// args: f64[524288] f64[524288]=0 i32:24
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void run(global const double *in, global double *out, int terms) {
    double x = in[get_global_id(0)], sum = 0;
    for (int i = terms; i > 0; i--)
        sum = sum * (0.5 * x) + 1.0 / i;
    out[get_global_id(0)] = sum * sqrt(x) + exp(-x) * log(1 + x);
}
