#include "tests/unit/support.h"

// Each model shows the contents that were carried as the shape of its output.
static const Case cases[] = {
    {"slice backwards",
     "(float[a,b,c] x) => (y) <int64[1] l = {-1}, int64[1] e = {-9223372036854775807}, int64[1] z = {0}, "
     "int64[1] flat = {-1}, float one = {1}> { s = Shape(x) v = Slice(s, l, e, z, l) f = Reshape(v, flat) "
     "y = Expand(one, f) }",
     "float[c,b,a]"},
    {"the second part",
     "(float[a,b,c] x) => (y) <int64[2] p = {1,2}, int64[1] flat = {-1}, float one = {1}> { s = Shape(x) "
     "u, v = Split(s, p) f = Reshape(v, flat) y = Expand(one, f) }",
     "float[b,c]"},
    {"transpose",
     "(float[a,b,c,d] x) => (y) <int64[2] q = {2,2}, int64[1] flat = {-1}, float one = {1}> { s = "
     "Shape(x) m = Reshape(s, q) v = Transpose(m) f = Reshape(v, flat) y = Expand(one, f) }",
     "float[a,c,b,d]"},
    {"concat columns",
     "(float[a,b,c,d] x) => (y) <int64[2] q = {2,2}, int64[2,1] k = {7,8}, int64[1] flat = {-1}, float "
     "one = {1}> { s = Shape(x) m = Reshape(s, q) v = Concat<axis=1>(m, k) f = Reshape(v, flat) y = "
     "Expand(one, f) }",
     "float[a,b,7,c,d,8]"},
    {"partly unknown",
     "(float[a] x, int64[1] u) => (y) <float one = {1}> { s = Shape(x) v = Concat<axis=0>(u, s) y = "
     "Expand(one, v) }",
     "float[?,a]"},
    {"expand",
     "(float[a,b] x) => (y) <int64[2] q = {2,2}, int64[1] flat = {-1}, float one = {1}> { s = Shape(x) v "
     "= Expand(s, q) f = Reshape(v, flat) y = Expand(one, f) }",
     "float[a,b,a,b]"},
    {"tile",
     "(float[a,b] x) => (y) <int64[1] r = {2}, int64[1] flat = {-1}, float one = {1}> { s = Shape(x) v = "
     "Tile(s, r) f = Reshape(v, flat) y = Expand(one, f) }",
     "float[a,b,a,b]"},
    {"pad with a value",
     "(float[a,b] x) => (y) <int64[2] p = {1,-1}, int64 k = {7}, int64[1] flat = {-1}, float one = {1}> { "
     "s = Shape(x) v = Pad(s, p, k) f = Reshape(v, flat) y = Expand(one, f) }",
     "float[7,a]"},
    {"pad with zeros",
     "(float[a,b] x) => (y) <int64[2] p = {0,1}, int64[1] flat = {-1}, float one = {1}> { s = Shape(x) v "
     "= Pad(s, p) f = Reshape(v, flat) y = Expand(one, f) }",
     "float[a,b,0]"},
    {"gather columns",
     "(float[a,b,c,d] x) => (y) <int64[2] q = {2,2}, int64[1] i = {-1}, int64[1] flat = {-1}, float one = "
     "{1}> { s = Shape(x) m = Reshape(s, q) v = Gather<axis=1>(m, i) f = Reshape(v, flat) y = Expand(one, "
     "f) }",
     "float[b,d]"},
    {"gather elements",
     "(float[a,b,c,d] x) => (y) <int64[2] q = {2,2}, int64[1,2] i = {1,0}, int64[1] flat = {-1}, float "
     "one = {1}> { s = Shape(x) m = Reshape(s, q) v = GatherElements(m, i) f = Reshape(v, flat) y = "
     "Expand(one, f) }",
     "float[c,b]"},
    {"gather in batches",
     "(float[a,b,c,d] x) => (y) <int64[2] q = {2,2}, int64[2,1] i = {1,0}, int64[1] flat = {-1}, float "
     "one = {1}> { s = Shape(x) m = Reshape(s, q) v = GatherND<batch_dims=1>(m, i) f = Reshape(v, flat) y "
     "= Expand(one, f) }",
     "float[b,c]"},
    {"scatter",
     "(float[a,b,c] x) => (y) <int64[1,1] i = {1}, int64[1] u = {7}, int64[1] flat = {-1}, float one = "
     "{1}> { s = Shape(x) v = ScatterND(s, i, u) f = Reshape(v, flat) y = Expand(one, f) }",
     "float[a,7,c]"},
    {"non-zero",
     "(float[a] x) => (y) <int64[2,2] k = {0,5,5,5}, int64[1] flat = {-1}, float one = {1}> { s = "
     "Shape(x) v = NonZero(k) f = Reshape(v, flat) y = Expand(one, f) }",
     "float[0,1,1,1,0,1]"},
    {"reals",
     "(float[2] x) => (y) <float[1] p = {1.5}, float[1] q = {4.5}, int64[1] z = {0}, int64 i = {1}, "
     "int64[2] r = {0,1}> { c = Concat<axis=0>(p, q) w = Pad(c, r) d = Gather(w, i) y = OneHot(z, d, x) }",
     "float[1,4]"},
};

int main(void) {
    return RUN_CASES(cases);
}
