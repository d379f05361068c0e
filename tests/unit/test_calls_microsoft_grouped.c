#include "tests/unit/calls.h"

#define RUNTIME IMPORTS("\"\": 21, \"com.microsoft\": 1")

static const CallCase cases[] = {
    {"a rotation from an offset",
     RUNTIME "(float[n,3,8] x, float[6,2] c, float[6,2] s) => (y) <int64[1] p = {2}> { y = "
             "com.microsoft.RotaryEmbedding(x, p, c, s) }",
     "*x1 + torch.arange(3, device=x0.device)*"},
    {"a partial rotation",
     RUNTIME "(float[1,2,2,8] x, float[6,2] c, float[6,2] s) => (y) <int64[1,2] p = {4, 1}> { y = "
             "com.microsoft.RotaryEmbedding<interleaved=1, num_heads=2, rotary_embedding_dim=4>(x, p, c, s) }",
     "*x[..., 4:]*"},
};

int main(void) {
    return RUN_CALLS(cases);
}
