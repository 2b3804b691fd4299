// Casts a ray and a shadow ray at 32 spheres, through helper functions and structs.
// global: 512 512
// outliers: 0.01
// args: f32[128] f32[262144]=0 i32:32
typedef struct {
    float3 origin, direction;
} ray;

float4 sphere_at(global const float4 *spheres, int i) {
    return spheres[i] * (float4)(8, 8, 4, 0.6f) - (float4)(4.8f, 4.8f, -5, 0);
}

bool hits(const ray *r, float4 sphere, float *distance) {
    float3 to_centre = sphere.xyz - r->origin;
    float along = dot(to_centre, r->direction);
    float square = along * along - dot(to_centre, to_centre) + sphere.w * sphere.w;
    if (square < 0)
        return false;
    *distance = along - sqrt(square);
    return *distance > 0.01f;
}

int nearest(const ray *r, global const float4 *spheres, int count, float *best) {
    int found = -1;
    for (int i = 0; i < count; i++) {
        float distance;
        if (hits(r, sphere_at(spheres, i), &distance) && distance < *best) {
            *best = distance;
            found = i;
        }
    }
    return found;
}

kernel void run(global const float4 *spheres, global float *image, int count) {
    int x = get_global_id(0), y = get_global_id(1);
    ray eye = {(float3)(0), normalize((float3)(x / 512.0f - 0.5f, y / 512.0f - 0.5f, 1))};
    float distance = INFINITY, shade = 0;
    int found = nearest(&eye, spheres, count, &distance);
    if (found >= 0) {
        ray light = {eye.direction * distance, normalize((float3)(1, 1, -1))};
        float3 normal = normalize(light.origin - sphere_at(spheres, found).xyz);
        distance = INFINITY;
        shade = 0.2f;
        if (nearest(&light, spheres, count, &distance) < 0)
            shade += max(dot(normal, light.direction), 0.0f);
    }
    image[y * 512 + x] = shade;
}
