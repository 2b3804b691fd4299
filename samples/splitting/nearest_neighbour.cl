/* Each query is read once and each answer written once, but every work-item reads all the sites. */
kernel void find_nearest(global int *nearest, global const int2 *queries, global const int2 *sites,
                         int site_count) {
    int2 query = queries[get_global_id(0)];
    int best = 0, least = INT_MAX;
    for (int i = 0; i < site_count; i++) {
        int2 way = sites[i] - query;
        int distance = way.x * way.x + way.y * way.y;
        best = distance < least ? i : best;
        least = min(distance, least);
    }
    nearest[get_global_id(0)] = best;
}
