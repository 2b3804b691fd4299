/*!
[test]
name: gathered
kernel_name: gathered
global_size: 19
local_size: 19
arg_in: 0 buffer uchar[57] repeat 0
arg_out: 0 buffer uchar[57] 85 48 11 94 57 20 103 66 29 51 14 233 60 23 242 69 32 251 17 236 199 26 245 208 35 254 217 239 202 165 248 211 174 196 159 122 205 168 131 214 177 140 162 125 88 171 134 97 180 143 106 128 91 54 137 100 63
arg_in: 1 buffer uchar[57] 11 48 85 122 159 196 233 14 51 88 125 162 199 236 17 54 91 128 165 202 239 20 57 94 131 168 205 242 23 60 97 134 171 208 245 26 63 100 137 174 211 248 29 66 103 140 177 214 251 32 69 106 143 180 217 254 35

[test]
name: under a mask
kernel_name: masked
global_size: 19
local_size: 19
arg_in: 0 buffer uchar[57] repeat 0
arg_out: 0 buffer uchar[57] 0 0 0 94 57 20 103 66 29 0 0 0 60 23 242 69 32 251 0 0 0 26 245 208 35 254 217 0 0 0 248 211 174 196 159 122 0 0 0 214 177 140 162 125 88 0 0 0 180 143 106 128 91 54 0 0 0
arg_in: 1 buffer uchar[57] 11 48 85 122 159 196 233 14 51 88 125 162 199 236 17 54 91 128 165 202 239 20 57 94 131 168 205 242 23 60 97 134 171 208 245 26 63 100 137 174 211 248 29 66 103 140 177 214 251 32 69 106 143 180 217 254 35

[test]
name: by way of local memory
kernel_name: staged
global_size: 19
local_size: 19
arg_in: 0 buffer uchar[57] repeat 0
arg_out: 0 buffer uchar[57] 85 48 11 94 57 20 103 66 29 51 14 233 60 23 242 69 32 251 17 236 199 26 245 208 35 254 217 239 202 165 248 211 174 196 159 122 205 168 131 214 177 140 162 125 88 171 134 97 180 143 106 128 91 54 137 100 63
arg_in: 1 buffer uchar[57] 11 48 85 122 159 196 233 14 51 88 125 162 199 236 17 54 91 128 165 202 239 20 57 94 131 168 205 242 23 60 97 134 171 208 245 26 63 100 137 174 211 248 29 66 103 140 177 214 251 32 69 106 143 180 217 254 35
!*/
#define KERNEL(name) kernel void name(global uchar *out, global const uchar *in)
#define ID ((int)get_global_id(0))

KERNEL(gathered) {
    vstore3(vload3(ID * 7 % 19, in).zyx, ID, out);
}

KERNEL(masked) {
    if (ID % 3)
        vstore3(vload3(ID * 7 % 19, in).zyx, ID, out);
}

KERNEL(staged) {
    local uchar3 tile[19];
    tile[ID] = vload3(ID, in);
    barrier(CLK_LOCAL_MEM_FENCE);
    vstore3(tile[ID * 7 % 19].zyx, ID, out);
}
