// Does nothing, to show the cost of a launch.
// global: 1
// args: i32[1]
kernel void run(global int *unused) {}
