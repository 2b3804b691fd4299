/* The standard normal distribution function. */
float normal_distribution(float x) {
    return 0.5f * erfc(-x * M_SQRT1_2_F);
}

/* The prices of a European call and put, for one option in each work-item. */
kernel void black_scholes(global const float *spots, global const float *strikes,
                          global const float *years, float rate, float volatility,
                          global float *calls, global float *puts) {
    size_t i = get_global_id(0);
    float spot = spots[i], strike = strikes[i], time = years[i];
    float spread = volatility * sqrt(time);
    float d1 = (log(spot / strike) + rate * time) / spread + 0.5f * spread;
    float discounted = strike * exp(-rate * time);
    float call = spot * normal_distribution(d1) - discounted * normal_distribution(d1 - spread);
    calls[i] = call;
    puts[i] = call - spot + discounted;
}
