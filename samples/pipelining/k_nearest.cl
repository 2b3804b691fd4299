/* For each query, the numbers of the four nearest points, nearest first. A tie goes to the earlier. */
kernel void k_nearest(global const float4 *queries, global const float4 *points, int point_count,
                      global int4 *neighbours) {
    float4 query = queries[get_global_id(0)], distances = INFINITY;
    int4 nearest = -1;
    for (int point = 0; point < point_count; point++) {
        float4 difference = points[point] - query;
        float distance = dot(difference, difference);
        /* Insertion without branches: each place keeps its entry, or takes the new one, or takes
         * the one before it. */
        int4 moves = distance < distances;
        int4 moved_too = (int4)(0, moves.xyz);
        nearest = select(nearest, select((int4)point, nearest.xxyz, moved_too), moves);
        distances = select(distances, select((float4)distance, distances.xxyz, moved_too), moves);
    }
    neighbours[get_global_id(0)] = nearest;
}
