// A hash in the manner of SHA-1: a 16-word schedule in a private array, and 80 rounds.
// global: 131072
// args: u32[2097152] u32[655360]=0
kernel void run(global const uint *blocks, global uint *digests) {
    size_t id = get_global_id(0);
    uint w[16], a = 0x01234567, b = 0x89abcdef, c = 0xfedcba98, d = 0x76543210, e = 0x0f1e2d3c;
    for (int i = 0; i < 16; i++)
        w[i] = blocks[id * 16 + i];
    for (int i = 0; i < 80; i++) {
        if (i >= 16)
            w[i & 15] = rotate(w[(i - 3) & 15] ^ w[(i - 8) & 15] ^ w[(i - 14) & 15] ^ w[i & 15], 1u);
        uint mixed = i < 20 ? bitselect(d, c, b) : i < 40 || i >= 60 ? b ^ c ^ d : (b & c) | (d & (b | c));
        uint next = rotate(a, 5u) + mixed + e + w[i & 15] + 0x9e3779b9u * (i / 20 + 1);
        e = d;
        d = c;
        c = rotate(b, 30u);
        b = a;
        a = next;
    }
    vstore4((uint4)(a, b, c, d), 0, digests + id * 5);
    digests[id * 5 + 4] = e;
}
