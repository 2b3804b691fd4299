// Escape times of a Julia set: neighbours leave the loop at different turns.
// global: 768 768
// outliers: 0.01
// args: u16[589824]=0 f32:-0.4 f32:0.6 i32:200
kernel void run(global ushort *times, float real, float imaginary, int limit) {
    int x = get_global_id(0), y = get_global_id(1), side = get_global_size(0), turn;
    float2 z = (float2)(x, y) * (3.0f / side) - 1.5f;
    for (turn = 0; turn < limit; turn++) {
        float2 square = z * z;
        if (square.x + square.y > 4)
            break;
        z = (float2)(square.x - square.y + real, 2 * z.x * z.y + imaginary);
    }
    times[y * side + x] = turn;
}
