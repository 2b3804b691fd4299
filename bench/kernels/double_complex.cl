// Multiplies arrays of complex doubles.
// global: 262144
// args: f64[524288] f64[524288] f64[524288]=0
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void run(global const double2 *a, global const double2 *b, global double2 *product) {
    double2 x = a[get_global_id(0)], y = b[get_global_id(0)];
    product[get_global_id(0)] = (double2)(x.x * y.x - x.y * y.y, x.x * y.y + x.y * y.x);
}
