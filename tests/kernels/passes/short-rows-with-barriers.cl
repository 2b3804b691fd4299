/*!
[test]
name: rows of 4
dimensions: 2
global_size: 8 6
local_size: 4 6
arg_in: 0 buffer int[48] repeat 0
arg_out: 0 buffer int[48] \
  950 930 950 960 2210 2240 2210 2230 1633 1611 1644 1651 1155 1199 1122 1116 2215 2253 2295 \
  2243 1261 1254 1231 1225 1929 1962 1956 1995 1653 1635 1613 1631 1334 1351 1335 1359 1742 1716 \
  1755 1713 1915 1943 1911 1934 991 925 969 952
arg_in: 1 buffer int[48] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: rows of 8
dimensions: 2
global_size: 16 3
local_size: 8 3
arg_in: 0 buffer int[48] repeat 0
arg_out: 0 buffer int[48] \
  3130 3110 3140 3110 3150 3190 3120 3150 2750 2730 2750 2730 2710 2740 2710 2760 3423 3461 3454 \
  3431 3455 3439 3412 3496 3515 3553 3595 3523 3561 3554 3531 3545 3019 3042 3016 3055 3093 3025 \
  3063 3031 2834 2851 2835 2819 2842 2816 2855 2853
arg_in: 1 buffer int[48] repeat 3 1 4 1 5 9 2 6 5 3 5

[test]
name: rows of 16
dimensions: 2
global_size: 32 3
local_size: 16 3
arg_in: 0 buffer int[96] repeat 0
arg_out: 0 buffer int[96] \
  5850 5830 5810 5840 5810 5850 5890 5820 5860 5850 5830 5850 5830 5810 5840 5830 6950 6990 6920 \
  6960 6950 6930 6950 6930 6910 6940 6910 6950 6990 6920 6960 6910 5833 5811 5844 5811 5855 5899 \
  5822 5866 5855 5833 5855 5833 5811 5844 5811 5855 7199 7122 7166 7155 7133 7155 7133 7111 7144 \
  7111 7155 7199 7122 7166 7155 7153 6015 6043 6011 6054 6091 6025 6069 6052 6036 6055 6033 6015 \
  6043 6011 6054 6031 6725 6769 6752 6736 6755 6733 6715 6743 6711 6754 6791 6725 6769 6752 6736 \
  6795
arg_in: 1 buffer int[96] repeat 3 1 4 1 5 9 2 6 5 3 5
!*/

/* Rows too short to fill the lanes are joined, so one chunk holds several values of y. */
kernel void k(global int *out, global const int *in)
{
    local int tile[6][17];
    int x = get_local_id(0), y = get_local_id(1);
    int width = get_local_size(0), height = get_local_size(1);
    size_t at = get_global_id(1) * get_global_size(0) + get_global_id(0);
    tile[y][x] = in[at];
    barrier(CLK_LOCAL_MEM_FENCE);
    int result = 10 * tile[height - 1 - y][(x + 1) % width];
    if (y > 0)
        result += tile[y - 1][x];
    for (int i = 0; i < width; i++)
        result += 100 * tile[y][i];
    barrier(CLK_LOCAL_MEM_FENCE);
    tile[y][width - 1 - x] = result;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[at] = tile[y][width - 1 - x];
}
