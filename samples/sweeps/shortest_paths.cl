/* Shortest paths from one source, by the method of Bellman and Ford: a work-item is a vertex. */

kernel void start(int source, global int *distances) {
    distances[get_global_id(0)] = get_global_id(0) == source ? 0 : INT_MAX / 2;
}

/* One round. The edges into vertex v are those from first_edges[v] up to first_edges[v + 1]. */
kernel void relax(global const int *distances, global int *next, global int *has_changed,
                  global const int *first_edges, global const int *origins,
                  global const int *lengths) {
    int vertex = get_global_id(0), best = distances[vertex];
    for (int edge = first_edges[vertex]; edge < first_edges[vertex + 1]; edge++)
        best = min(best, distances[origins[edge]] + lengths[edge]);
    next[vertex] = best;
    if (best < distances[vertex])
        *has_changed = 1;
}
