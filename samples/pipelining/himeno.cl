/* One Jacobi step for the pressure in a Poisson equation on a curved grid: a 19-point stencil with
 * twelve coefficients for each point, in the manner of the Himeno benchmark. */
kernel void jacobi(global const float *pressure, global float *next,
                   global const float *coefficients) {
    int columns = get_global_size(0), rows = get_global_size(1), planes = get_global_size(2);
    int column = get_global_id(0), row = get_global_id(1), plane = get_global_id(2);
    int x = 1, y = columns, z = rows * columns, points = planes * z;
    int at = plane * z + row * y + column;
    global const float *p = pressure + at, *c = coefficients + at;

    float value = *p;
    if (column > 0 && column < columns - 1 && row > 0 && row < rows - 1 && plane > 0 &&
        plane < planes - 1) {
        float sum = c[0] * p[z] + c[points] * p[y] + c[2 * points] * p[x] +
                    c[3 * points] * p[-z] + c[4 * points] * p[-y] + c[5 * points] * p[-x] +
                    c[6 * points] * (p[z + y] - p[z - y] - p[y - z] + p[-z - y]) +
                    c[7 * points] * (p[y + x] - p[y - x] - p[x - y] + p[-y - x]) +
                    c[8 * points] * (p[z + x] - p[z - x] - p[x - z] + p[-z - x]) + c[9 * points];
        value += 0.8f * (sum * c[10 * points] - value) * c[11 * points];
    }
    next[at] = value;
}
