// Trigonometry over an array of structs: distances and bearings on a sphere.
// global: 524288
// args: f32[2621440] f32[1048576]=0
typedef struct {
    float latitude, longitude;
} place;

typedef struct {
    place from, to;
    float radius;
} journey;

kernel void run(global const journey *journeys, global float2 *out) {
    journey j = journeys[get_global_id(0)];
    float east = j.to.longitude - j.from.longitude + 2;
    float rise = sin((j.to.latitude - j.from.latitude) / 2), turn = sin(east / 2);
    float chord = rise * rise + cos(j.from.latitude) * cos(j.to.latitude) * turn * turn;
    out[get_global_id(0)] = (float2)(2 * j.radius * asin(sqrt(min(chord, 0.99f))),
                                     atan2(sin(east), cos(east) + 2));
}
