#include "tests/unit/conversion.h"

#define ML "ai.onnx.ml"
#define ENCODE(opset, type, attributes)                                                                                \
    ML_OPSET(opset) "(" type "[n] x) => (y) { y = " ML ".LabelEncoder<" attributes ">(x) }"

static const Rewrite rewrites[] = {
    {"classes to positions", ENCODE(1, "string", "classes_strings=[\"b\",\"a\",\"b\"], default_int64=9"), 2,
     "LabelEncoder<*values_int64s=[2,*1,*2]>(x)", ML},
    {"positions to classes", ENCODE(1, "int64", "classes_strings=[\"b\"], default_string=\"z\""), 4,
     "LabelEncoder<*keys_int64s=[0]*>(x)", ML},
    {"tensors to lists",
     ENCODE(4, "int32", "keys_tensor=int32[1] {1}, values_tensor=int16[1] {5}, default_tensor=int16[1] {8}"), 2,
     "Cast<to=7>(x) LabelEncoder<keys_int64s=[1], default_int64=8, values_int64s=[5]>(_) Cast<to=5>(_)", ML},
    {"keys of double", ENCODE(4, "double", "keys_tensor=double[1] {1}, values_int64s=[5]"), 2,
     "refused: keys of double", ML},
    {"a key of NaN", ENCODE(4, "float", "keys_tensor=float[1] {nan}, values_int64s=[5]"), 2, "refused: every NaN", ML},
    {"strings to numbers", ENCODE(2, "string", "keys_strings=[\"a\",\"c\"], values_int64s=[5,5]"), 1,
     "CategoryMapper<*>(x)", ML},
    {"numbers to strings", ENCODE(2, "int64", "keys_int64s=[1], values_strings=[\"p\"]"), 1, "CategoryMapper<*>(x)",
     ML},
    {"strings to strings", ENCODE(2, "string", "keys_strings=[\"a\"], values_strings=[\"p\"]"), 1,
     "CategoryMapper<*>(x) CategoryMapper<*>(_)", ML},
    {"numbers to floats", ENCODE(2, "int64", "keys_int64s=[1], values_floats=[2.5], default_float=7.0"), 1,
     "CategoryMapper<*>(x) CategoryMapper<*>(_) Gather([2.5,7], _)", ML},
    {"keys of float", ENCODE(2, "float", "keys_floats=[1.0], values_int64s=[5]"), 1, "refused: keys other than", ML},
    {"a key twice", ENCODE(2, "int64", "keys_int64s=[1,1], values_int64s=[5,6]"), 1, "refused: a key twice", ML},
};

int main(void) {
    return RUN_REWRITES(rewrites);
}
