// The Black-Scholes price, delta and vega of calls on a stock that pays dividends.
// global: 524288
// args: f32[2097152] f32[524288]=0 f32[524288]=0 f32[524288]=0 f32:0.03 f32:0.01
typedef struct {
    float spot, strike, years, volatility;
} Option;

float normal_below(float x) {
    return 0.5f * erfc(-x * M_SQRT1_2_F);
}

kernel void run(global const Option *options, global float *prices, global float *deltas,
                global float *vegas, float rate, float yield) {
    size_t id = get_global_id(0);
    Option option = options[id];
    float root = sqrt(option.years), spread = option.volatility * root;
    float held = option.spot * exp(-yield * option.years);
    float owed = option.strike * exp(-rate * option.years);
    float d = log(held / owed) / spread + spread / 2, share = normal_below(d);
    prices[id] = held * share - owed * normal_below(d - spread);
    deltas[id] = held / option.spot * share;
    vegas[id] = held * root * 0.39894228f * exp(-d * d / 2);
}
