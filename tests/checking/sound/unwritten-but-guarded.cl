/*!
[test]
global_size: 1
arg_out: 0 buffer int[8] 0 1 7 7 5 6 5 5
arg_in: 1 local int[4]
arg_in: 2 int 1
!*/
/* A value that a condition or a selection passes over has no effect. */
kernel void k(global int *out, local int *tile, int count) {
    tile[0] = 5;
    int second = tile[1];
    int2 pair = vload2(0, tile), is_written = (int2)(0, 1) < count;
    out[0] = count > 1 && second > 0;
    out[1] = count <= 1 || second > 0;
    out[2] = count > 1 ? second : 7;
    out[3] = select(7, second, count > 1);
    vstore2(is_written ? pair : 6, 2, out);
    vstore2(shuffle(pair, (uint2)(0, count - 1)), 3, out);
}
