// Functions of doubles.
// global: 256
// local: 64
// args: f64[256] i32:10
kernel void run(global double *values, int steps) {
    double x = values[get_global_id(0)];
    for (int i = 0; i < steps; i++)
        x = exp(sin(x)) + log(2 + cos(x));
    values[get_global_id(0)] = x;
}
