// Divisions and square roots of doubles.
// global: 256
// local: 64
// args: f64[256] i32:50
kernel void run(global double *values, int steps) {
    double x = values[get_global_id(0)], y = 2;
    for (int i = 0; i < steps; i++) {
        y = sqrt(3 / y);
        x = sqrt(x / y);
    }
    values[get_global_id(0)] = x;
}
