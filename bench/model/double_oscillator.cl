// Plain operations on doubles.
// global: 256
// local: 64
// args: f64[256] i32:50
kernel void run(global double *values, int steps) {
    double x = values[get_global_id(0)], v = 0;
    for (int i = 0; i < steps; i++) {
        double force = (1 - x * x) * v - x;
        v += force * 0.01;
        x += v * 0.01;
    }
    values[get_global_id(0)] = x;
}
